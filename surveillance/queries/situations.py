"""Gathers what a situation is made of, for any number of series in a fixed number of queries."""

import math
from collections.abc import Iterable
from dataclasses import replace
from datetime import date, timedelta
from functools import cached_property
from typing import NamedTuple

import numpy as np
from django.db.models import OuterRef, Subquery

from surveillance.indicators import Unit
from surveillance.models import Estimate, Series, Summary, Threshold
from surveillance.nowcast.catalogue import DEFAULT, ModelKind
from surveillance.nowcast.rates import Cutoff, Rates
from surveillance.queries.outlook import season_outlook, track_records, weeks_ahead
from surveillance.queries.public import Retracted, public_estimates
from surveillance.queries.reported import people_counted
from surveillance.situation.facts import Reading, Situation

WEEK = timedelta(7)
# Enough to tell which weeks have been revised lately.
REPORTS_KEPT = 12
LONG_FIELDS = ("drivers", "class_curves", "sources", "locations")


class Results(NamedTuple):
    """What is stored and public of one series and model."""

    summary: Summary
    latest: Estimate
    situation: Situation


def load_results(
    series: Iterable[Series], model: ModelKind = DEFAULT, on: date | None = None
) -> dict[int, Results]:
    """By the id of each series that has an estimate. With `on`, that past day is rebuilt from backfill."""
    by_id = {one.pk: one for one in series if one.pk}
    estimates = public_estimates().filter(model=model.name)
    newest = estimates.filter(series=OuterRef("series"), day__lt=on or date.max).order_by("-day")
    summaries = Summary.objects.filter(series__in=by_id).defer(*LONG_FIELDS)
    with_newest = list(summaries.annotate(newest=Subquery(newest.values("pk")[:1])))
    by_estimate = {summary.newest: summary for summary in with_newest if summary.newest}
    latest = list(Estimate.objects.filter(pk__in=by_estimate))
    builder = _SituationBuilder(latest, model, on)
    found = {}
    for estimate in latest:
        summary = by_estimate[estimate.pk]
        summary.series = by_id[summary.pk]
        found[summary.pk] = Results(summary, estimate, builder.situation(summary, estimate))
    return found


def situation_of(series: Series, model: ModelKind = DEFAULT, on: date | None = None) -> Situation | None:
    results = load_results([series], model, on).get(series.pk)
    return results.situation if results else None


class _SituationBuilder:
    """Reads all that the situations of some latest estimates need besides."""

    def __init__(self, latest: list[Estimate], model: ModelKind, on: date | None) -> None:
        self._latest = latest
        self._model = model
        self._on = on
        self._series_ids = [estimate.series_id for estimate in latest]
        self._records = track_records(self._series_ids, model.name)
        self._limits = self._read_limits()
        self._retracted = Retracted()

    def _read_limits(self) -> dict[tuple[int, int], tuple[float, ...]]:
        """By series and season. A day's season began in its own year or in one beside it."""
        years = {estimate.day.year + offset for estimate in self._latest for offset in (-1, 0, 1)}
        thresholds = Threshold.objects.filter(series__in=self._series_ids, season__in=years).order_by()
        rows = thresholds.values_list("series", "season", "epidemic", "medium", "high", "very_high")
        return {
            (series, season): tuple(limit for limit in limits if limit is not None)
            for series, season, *limits in rows
        }

    @cached_property
    def _estimated_before(self) -> dict[tuple[int, date], Reading]:
        """By series and day. It is not read where official rates cover the week before."""
        days = {estimate.day - WEEK for estimate in self._latest}
        earlier = public_estimates().filter(series__in=self._series_ids, model=self._model.name, day__in=days)
        rows = earlier.values_list("series", "day", "value", "lower95", "upper95")
        return {
            (series, day): Reading(day, value, lower95=lower95, upper95=upper95)
            for series, day, value, lower95, upper95 in rows
        }

    def situation(self, summary: Summary, estimate: Estimate) -> Situation:
        series = summary.series
        record = self._records[series.pk]
        is_best = self._model is DEFAULT
        last_day = estimate.day.toordinal()
        rates = summary.editions.known(Cutoff(last_day, as_of=last_day) if self._on else None)
        reports = _reports(rates)
        last_report = reports[-1] if reports else None
        now = estimated = _estimated(estimate)
        # The other models are shown for comparison, so their own number always leads.
        if is_best and last_report and last_report.day >= estimate.day:
            now = last_report
        week_before = now.day - WEEK
        situation = Situation(
            today=self._on or series.region.today(),
            indicator=series.indicator,
            unit=summary.unit,
            scheme=summary.scheme,
            population=people_counted(series.region) if summary.unit == Unit.COUNT else 0,
            now=now,
            before=_official_on(week_before, rates) or self._estimated_before.get((series.pk, week_before)),
            estimate=estimated,
            aided=estimate.signal_share > 0,
            proven_chance=estimate.rising if record.calls_trends else None,
            reports=reports,
            limits=None
            if summary.borrowed
            else self._limits.get((series.pk, series.region.seasons.of(now.day))),
            ahead=weeks_ahead(
                series, estimate, record, self._retracted, after=last_report.day if last_report else None
            ),
            outlook=season_outlook(summary.outlook) if is_best and not self._on else None,
        )
        if situation.report_is_doubted:
            situation = replace(situation, outlook=None)
        return situation.in_whole_numbers() if summary.unit == Unit.COUNT else situation


def reading_on(day: date, rates: Rates, estimate: Estimate | None) -> Reading | None:
    """The official rate of the 7 days up to it, or else the estimate."""
    return _official_on(day, rates) or (_estimated(estimate) if estimate else None)


def _official_on(day: date, rates: Rates) -> Reading | None:
    """Drawn from two weeks, if need be."""
    if not len(rates) or day.toordinal() > rates.ends[-1]:
        return None
    rate = float(rates.rolling(np.array([day.toordinal()]))[0])
    return None if math.isnan(rate) else Reading(day, rate, official=True)


def _estimated(estimate: Estimate) -> Reading:
    return Reading(estimate.day, estimate.value, lower95=estimate.lower95, upper95=estimate.upper95)


def _reports(rates: Rates) -> tuple[Reading, ...]:
    recent = rates[-REPORTS_KEPT:]
    weeks = zip(recent.ends.tolist(), recent.values.tolist(), strict=True)
    return tuple(Reading(date.fromordinal(end), value, official=True) for end, value in weeks)
