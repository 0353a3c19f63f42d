"""What is said of each series, for any number of them in a fixed number of queries."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date

from surveillance.indicators import Unit
from surveillance.models import Series, Summary, Threshold
from surveillance.models.situation_json import situation_json
from surveillance.nowcast.catalogue import DEFAULT, ModelKind
from surveillance.queries.public import hidden_series_ids, retractions_of
from surveillance.queries.reported import people_counted
from surveillance.queries.situation_builder import build_situations
from surveillance.situation.facts import Situation


def load_situations(
    series: Iterable[Series], model: ModelKind = DEFAULT, on: date | None = None
) -> dict[int, Situation]:
    """By the id of each series that has a public estimate. With `on`, a past day is rebuilt from backfill."""
    hidden = hidden_series_ids()
    by_id = {one.pk: one for one in series if one.pk and one.pk not in hidden}
    found = _as_refreshed(by_id) if model is DEFAULT and on is None else build_situations(by_id, model, on)
    limits = _limits(found)
    situations = {}
    for pk, situation in found.items():
        region = by_id[pk].region
        # These change without a refresh.
        situations[pk] = replace(
            situation,
            today=on or region.today(),
            limits=limits.get((pk, region.seasons.of(situation.now.day))),
            population=people_counted(region) if situation.unit == Unit.COUNT else 0,
        )
    return situations


def situation_of(series: Series, model: ModelKind = DEFAULT, on: date | None = None) -> Situation | None:
    return load_situations([series], model, on).get(series.pk)


def _as_refreshed(by_id: dict[int, Series]) -> dict[int, Situation]:
    """A retraction may have been made or lifted since the refresh, so a series with one is built anew."""
    stored = {}
    to_build = {}
    for pk, text in Summary.objects.filter(pk__in=by_id, lacks="").values_list("pk", "situation"):
        if text and not retractions_of(by_id[pk]):
            stored[pk] = situation_json().validate_json(text)
        else:
            to_build[pk] = by_id[pk]
    return stored | build_situations(to_build, DEFAULT)


def _limits(situations: dict[int, Situation]) -> dict[tuple[int, int], tuple[float, ...]]:
    """By series and season. A day's season began in its own year or in one beside it."""
    years = {situation.now.day.year + offset for situation in situations.values() for offset in (-1, 0, 1)}
    graded = Threshold.objects.filter(series__in=situations, series__summary__borrowed=False)
    thresholds = graded.filter(season__in=years).order_by()
    rows = thresholds.values_list("series", "season", "epidemic", "medium", "high", "very_high")
    return {
        (series, season): tuple(limit for limit in limits if limit is not None)
        for series, season, *limits in rows
    }
