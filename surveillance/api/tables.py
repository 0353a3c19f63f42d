"""The rows behind each address, in the order of their schema's fields. None is asked of a held series."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date

from django.db.models import TextField
from django.db.models.functions import Cast
from ninja import Schema

from surveillance.api.schemas import (
    AnyModelQuery,
    EstimateQuery,
    PeriodQuery,
    RateQuery,
    RegionRow,
    ScoreRow,
    SeriesQuery,
)
from surveillance.models import Estimate, Fit, OfficialRate, Scorecard, Series, Summary
from surveillance.nowcast.catalogue import DEFAULT, MODELS
from surveillance.queries.overview import overview
from surveillance.queries.public import unretracted_estimates
from surveillance.queries.record import last_versions, public_entries
from surveillance.situation.facts import Situation
from surveillance.situation.words import statement
from surveillance.weeks import week_start_of

Rows = Iterator[Sequence[object]]


def regions(query: SeriesQuery) -> Rows:
    for entry in overview(query.indicator):
        row = {"code": entry.region.code, "name": entry.region.name, "unit": entry.unit or None}
        said = _said(entry.situation) if entry.situation else {}
        yield in_order_of(RegionRow, row | said)


def in_order_of(schema: type[Schema], values: Mapping[str, object]) -> list[object]:
    """A field that is not given is null."""
    return [values.get(field) for field in schema.model_fields]


def _said(situation: Situation) -> dict[str, object]:
    report = situation.last_report
    return {
        "date": situation.now.day,
        "estimate": situation.now.value,
        "lower95": situation.now.lower95,
        "upper95": situation.now.upper95,
        "level": situation.level or None,
        "direction": situation.direction,
        "stale": situation.is_stale,
        "official": situation.now.official,
        "per_100k": situation.per_100k,
        "week_before": situation.before.value if situation.before else None,
        "last_report": report.value if report else None,
        "last_report_week_end": report.day if report else None,
        "report_is_late": situation.report_is_late,
        "summary": statement(situation),
    }


def estimates(series: Series, query: EstimateQuery) -> Rows:
    """The estimated rate over the 7 days up to each date."""
    # As text, since making a date of each would take a third of the time, only to write it out again.
    columns = Cast("day", TextField()), "value", "lower50", "upper50", "lower95", "upper95"
    if query.as_of:
        said = public_entries(series, query.model, query.as_of).filter(unit__in=["", query.unit(series)])
        for row in last_versions(said.filter(day__range=query.span)).values_list(*columns):
            yield *row, Estimate.Kind.PUBLISHED.value
        return
    current = unretracted_estimates().filter(series=series.pk, model=query.model, day__range=query.span)
    yield from current.order_by("day").values_list(*columns, "kind")


def rates(series: Series, query: RateQuery) -> Rows:
    """The official weekly rates that were reported for the region itself."""
    first, last = query.span
    published = OfficialRate.objects.filter(series=series.pk, published__lte=query.as_of or date.max)
    current = published.editions().known().between(first, last)
    for end, rate in zip(current.ends.tolist(), current.values.tolist(), strict=True):
        yield week_start_of(end), date.fromordinal(end), rate


def trends(series: Series, query: PeriodQuery) -> Rows:
    """Posts that report infection or show awareness, by week, for the last two years."""
    curves = Summary.objects.filter(series=series.pk).values_list("class_curves", flat=True).first()
    if not curves:
        return
    first, last = query.span
    weeks = [date.fromisoformat(week) for week in curves["weeks"]]
    correlations = dict(curves["correlations"])
    for name, values in curves["series"]:
        for end, value in zip(weeks, values, strict=True):
            if first <= end <= last:
                yield end, name, value, curves["unit"], correlations.get(name)


def _models(query: AnyModelQuery) -> list[str]:
    return [query.model] if query.model else list(MODELS)


def markers(series: Series, query: AnyModelQuery) -> Rows:
    """The words and terms behind the latest estimate."""
    summary = Summary.objects.filter(series=series.pk, lacks="").first()
    if summary is None:
        return
    if DEFAULT.name in _models(query):
        for driver in summary.drivers:
            for term, weight in driver["terms"]:
                yield DEFAULT.name, driver["source"], term, weight, None
    fits = Fit.objects.filter(series=series, current=True, model__in=_models(query))
    for fit in fits.order_by("source"):
        for term in fit.terms:
            yield fit.model, fit.source, term["term"], term["weight"], term["frequency"]


def scores(series: Series, query: AnyModelQuery) -> Rows:
    """How right each model has been."""
    cards = Scorecard.objects.filter(series=series.pk, model__in=_models(query))
    for card in cards.order_by("model", "of"):
        found = card.scores
        epidemic = found.get("epidemic") or {}
        row = {
            **found,  # Those that the scorecard stores under the same names.
            "model": card.model,
            "estimates": card.of,
            "last_report_mae": (found["last_report"] or {}).get("rival_mae"),
            "history_mae": (found["history"] or {}).get("rival_mae"),
            "interval_score": found.get("wis"),
            "epidemic_weeks": epidemic.get("weeks"),
            "epidemic_mae": epidemic.get("mae"),
            "epidemic_coverage95": epidemic.get("coverage95"),
        }
        yield in_order_of(ScoreRow, row)
