"""What may be said of the weeks ahead: only what has beaten its naive counterpart."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import date
from typing import Any, NamedTuple

import orjson
from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from surveillance.models import Estimate, Scorecard, Series
from surveillance.models.forecasts import unpack_forecasts
from surveillance.models.results import Figures
from surveillance.nowcast.evidence import QUANTILE_LEVELS
from surveillance.nowcast.schedule import MAX_LIVE_AGE
from surveillance.queries.public import Retracted, public_estimates
from surveillance.queries.record import public_entries
from surveillance.situation.facts import SeasonOutlook, WeekAhead

# Which of the quantiles are the bounds and the median, from the lowest up.
FAN = [QUANTILE_LEVELS.tolist().index(level) for level in (0.025, 0.25, 0.5, 0.75, 0.975)]


class TrackRecord(NamedTuple):
    """What a model has proved that it can do for a series."""

    calls_trends: bool = False
    horizons: Mapping[int, bool] = {}  # For each that is scored, whether it beats repeating the last report.

    @property
    def furthest_horizon(self) -> int:
        return max((horizon for horizon, proven in self.horizons.items() if proven), default=0)


def track_records(series_ids: Iterable[int], model: str) -> defaultdict[int, TrackRecord]:
    cards = Scorecard.objects.filter(series__in=series_ids, model=model, of=Scorecard.Of.ALL)
    records = defaultdict[int, TrackRecord](TrackRecord)
    # The home page reads a hundred of these, and orjson takes a fraction of the field's own time.
    for series, text in cards.values_list("series", Cast("scores", TextField())):
        scores = orjson.loads(text)
        records[series] = TrackRecord(
            calls_trends=bool(scores["rising"] and scores["rising"]["proven"]),
            horizons={row["horizon"]: row["proven"] for row in scores["forecasts"]},
        )
    return records


def weeks_ahead(
    series: Series, figures: Figures, record: TrackRecord, retracted: Retracted, after: date | None
) -> tuple[WeekAhead, ...]:
    """Without a hole, from the week after the last report to the furthest at which forecasts are proven."""
    furthest = record.furthest_horizon
    packed = unpack_forecasts(figures.packed_forecasts)
    rows = zip(
        packed["horizon"].tolist(),
        packed["week_end"].tolist(),
        packed["quantiles"][:, FAN].tolist(),
        strict=True,
    )
    weeks = []
    for horizon, end, quantiles in rows:
        week_end = date.fromordinal(end)
        if horizon > furthest or retracted.covers(series, week_end):
            break
        if after is None or week_end > after:
            lower95, lower50, median, upper50, upper95 = [float(f"{value:.5g}") for value in quantiles]
            weeks.append(
                WeekAhead(
                    week_end=week_end,
                    horizon=horizon,
                    lower95=lower95,
                    lower50=lower50,
                    median=median,
                    upper50=upper50,
                    upper95=upper95,
                    proven=record.horizons.get(horizon, True),
                )
            )
    return tuple(weeks)


def season_outlook(stored: dict[str, Any] | None) -> SeasonOutlook | None:
    if not stored:
        return None
    proven = {part: stored[part] for part, score in stored["scores"].items() if score["proven"]}
    rank, peak_week, peak_height = stored["rank"], proven.get("peak_week"), proven.get("peak_height")
    return SeasonOutlook(
        week_end=date.fromisoformat(stored["week_end"]),
        onset=stored["onset"] and date.fromisoformat(stored["onset"]),
        rank=rank and (rank["higher_than"], rank["of"]),
        peak_passed=proven.get("peak_passed"),
        peak_week=peak_week and tuple(map(date.fromisoformat, peak_week)),
        peak_height=peak_height and tuple(peak_height),
        reach=proven.get("reach", {}),
    )


def estimates_with_forecasts(model: str) -> QuerySet[Estimate]:
    """The public ones, in order of day."""
    return public_estimates().filter(model=model).exclude(packed_forecasts=b"").order_by("day")


def forecast_on(series: Series, unit: str, model: str, day: date) -> Figures | None:
    """The one that the site showed at the end of a past day or, without a record, a backfilled one."""
    said = public_entries(series, model, day).filter(unit__in=["", unit]).exclude(packed_forecasts=b"")
    last = said.order_by("day", "pk").last()
    if last and (day - last.day).days <= MAX_LIVE_AGE:
        return last
    backfill = estimates_with_forecasts(model).filter(kind=Estimate.Kind.BACKFILLED)
    return backfill.filter(series=series.pk, day__lte=day).last()


def latest_forecast(series: Series, unit: str, model: str, as_of: date | None = None) -> Figures | None:
    """The last estimate with forecasts. Of a past day, it is the one first published, if there was one."""
    current = estimates_with_forecasts(model).filter(series=series, day__lte=as_of or date.max).last()
    if as_of is None:
        return current
    said = public_entries(series, model).filter(unit=unit, day__lte=as_of).exclude(packed_forecasts=b"")
    published = said.order_by("-day", "pk").first()
    if published and (current is None or published.day >= current.day):
        return published
    return current
