"""Writes the record: copies what the public now sees, and withdraws what rested on data that is undone."""

from collections.abc import Iterable
from datetime import datetime

import numpy as np
from django.db.models import QuerySet
from django.utils import timezone

from surveillance.arrays import Floats
from surveillance.models import Estimate, LevelChange, PublishedEstimate, Region, Series, Summary
from surveillance.models.forecasts import unpack_forecasts
from surveillance.models.record import Statement
from surveillance.models.results import NUMBERS
from surveillance.nowcast.catalogue import DEFAULT
from surveillance.nowcast.seasons import level
from surveillance.queries.public import hidden_series_ids, public_estimates, unretracted_estimates
from surveillance.queries.record import last_versions
from surveillance.queries.situation_builder import reading_on
from surveillance.queries.situations import load_situations
from surveillance.situation.changes import Cause, cause_of_new_level, is_unsettled
from surveillance.situation.facts import Situation
from surveillance.situation.words import statement


def record(summaries: list[Summary]) -> None:
    """Call it once the results are stored. The scorecards decide which trends and forecasts are shown."""
    hidden = hidden_series_ids()
    public = [summary for summary in summaries if summary.pk not in hidden]
    shown = load_situations(summary.series for summary in public)
    for summary in public:
        _record_estimates(summary)
        if summary.pk in shown:
            _record_statement(summary, shown[summary.pk])


def _record_estimates(summary: Summary) -> None:
    series = summary.series
    live = list(unretracted_estimates().filter(series=series, kind=Estimate.Kind.PUBLISHED).order_by("day"))
    if not live:
        return
    standing = series.published.filter(day__gte=live[0].day, withdrawn_at=None, retraction=None)
    said = {(entry.model, entry.day): entry for entry in last_versions(standing)}
    limits = {row.season: row.limits for row in series.thresholds.all()}
    entries = [_entry(estimate, summary, limits) for estimate in live]
    PublishedEstimate.objects.bulk_create(
        entry for entry in entries if _is_news(entry, said.get((entry.model, entry.day)))
    )


def _record_statement(summary: Summary, now: Situation) -> None:
    if now.is_stale:
        return
    series = summary.series
    last = series.statements.filter(withdrawn_at=None).order_by("pk").last()
    then = last.situation if last else None
    _announce_level(summary, then, now)
    if now != then:
        Statement.of(series, now).save()


def _entry(estimate: Estimate, summary: Summary, limits: dict[int, tuple[float, ...]]) -> PublishedEstimate:
    season_limits = limits.get(summary.series.region.seasons.of(estimate.day))
    return PublishedEstimate(
        series=summary.series,
        unit=summary.unit,
        level=level(estimate.value, season_limits) if season_limits and not summary.borrowed else "",
        **{name: getattr(estimate, name) for name in ("model", "day", "packed_forecasts", *NUMBERS)},
    )


def _is_news(entry: PublishedEstimate, said: PublishedEstimate | None) -> bool:
    if said is None or (entry.unit, entry.level) != (said.unit, said.level):
        return True
    if not np.allclose(_numbers(entry), _numbers(said), equal_nan=True):
        return True
    ahead = unpack_forecasts(entry.packed_forecasts)["quantiles"]
    earlier = unpack_forecasts(said.packed_forecasts)["quantiles"]
    if not len(ahead):  # A day loses its forecast once it is no longer the latest, which is no news.
        return False
    return ahead.shape != earlier.shape or not np.allclose(ahead, earlier)


def _numbers(entry: PublishedEstimate) -> Floats:
    return np.array([getattr(entry, name) for name in NUMBERS], float)


def _announce_level(summary: Summary, then: Situation | None, now: Situation) -> None:
    series = summary.series
    last = series.level_changes.filter(withdrawn_at=None).first()
    previous = last.level if last else ""
    if now.level in ("", previous):
        return
    if last and last.is_rise and is_unsettled(then, now, previous, risen_on=timezone.localdate(last.made_at)):
        return
    cause = Cause.NEW_ESTIMATE
    if previous and then and then.level == previous:
        estimate = public_estimates().filter(series=series, model=DEFAULT.name, day=then.now.day).first()
        cause = cause_of_new_level(then, now, reading_on(then.now.day, summary.editions.known(), estimate))
    elif previous and then and now.reports != then.reports:  # It ends the wait of a fall.
        cause = Cause.OFFICIAL_RATE if now.now.official else Cause.NEW_REPORT
    series.level_changes.create(
        week_end=now.now.day,
        previous=previous,
        level=now.level,
        cause=cause,
        headline=statement(now),
    )


def with_their_wholes(series: Iterable[Series]) -> set[int]:
    """The ids of these, and of the same measures in the wholes that have no rates but their parts'."""
    found = set()
    for one in series:
        wholes = Series.objects.unreported().filter(region__in=Region.objects.around([one.region_id]))
        found |= {one.pk, *wholes.filter(indicator=one.indicator, age=one.age).values_list("pk", flat=True)}
    return found


def withdraw_since(moment: datetime, series: Iterable[int], reason: str) -> None:
    """Call it as the sole writer, in the transaction that ends an undo."""
    chosen = {"series__in": list(series), "made_at__gte": moment}
    withdraw(PublishedEstimate.objects.filter(**chosen), reason)
    withdraw(Statement.objects.filter(**chosen), reason)
    withdraw(LevelChange.objects.filter(**chosen), reason)


def withdraw(entries: QuerySet[PublishedEstimate | Statement | LevelChange], reason: str) -> None:
    entries.filter(withdrawn_at=None).update(withdrawn_at=timezone.now(), withdrawn_because=reason)
