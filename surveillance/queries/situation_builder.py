"""Makes situations from the stored results. `situations.py` adds their levels, and is the one to ask."""

import math
from collections.abc import Iterable
from dataclasses import replace
from datetime import date, timedelta
from functools import cached_property

import numpy as np
from django.db.models import OuterRef, Subquery

from surveillance.indicators import Unit
from surveillance.models import Estimate, Series, Summary
from surveillance.nowcast.catalogue import DEFAULT, ModelKind
from surveillance.nowcast.rates import Cutoff, Rates
from surveillance.queries.outlook import season_outlook, track_records, weeks_ahead
from surveillance.queries.public import Retracted, public_estimates
from surveillance.situation.facts import Reading, Situation

WEEK = timedelta(7)
# Enough to tell which weeks have been revised lately.
REPORTS_KEPT = 12


def build_situations(
    by_id: dict[int, Series], model: ModelKind, on: date | None = None
) -> dict[int, Situation]:
    """Of those that have a public estimate. With `on`, that past day is rebuilt from backfill."""
    if not by_id:
        return {}
    latest = latest_estimates(by_id, model, before=on or date.max)
    summaries = Summary.objects.filter(pk__in=latest).only("unit", "scheme", "packed_rates", "outlook")
    builder = _SituationBuilder(list(latest.values()), model, on)
    return {one.pk: builder.situation(by_id[one.pk], one, latest[one.pk]) for one in summaries}


def latest_estimates(series: Iterable[int], model: ModelKind, before: date = date.max) -> dict[int, Estimate]:
    """The last that is public of each of these series, by their ids."""
    # Series by series, so that the index answers. Otherwise every estimate would be read.
    estimates = public_estimates().filter(series=OuterRef("pk"), model=model.name, day__lt=before)
    newest = Subquery(estimates.order_by("-day").values("pk")[:1])
    ids = list(Series.objects.filter(pk__in=series).values_list(newest, flat=True))
    return {estimate.series_id: estimate for estimate in Estimate.objects.filter(pk__in=ids)}


class _SituationBuilder:
    """Reads all that the situations of some latest estimates need besides."""

    def __init__(self, latest: list[Estimate], model: ModelKind, on: date | None) -> None:
        self._latest = latest
        self._model = model
        self._on = on
        self._series_ids = [estimate.series_id for estimate in latest]
        self._records = track_records(self._series_ids, model.name)
        self._retracted = Retracted()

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

    def situation(self, series: Series, summary: Summary, estimate: Estimate) -> Situation:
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
            population=0,
            now=now,
            before=_official_on(week_before, rates) or self._estimated_before.get((series.pk, week_before)),
            estimate=estimated,
            aided=estimate.signal_share > 0,
            proven_chance=estimate.rising if record.calls_trends else None,
            reports=reports,
            limits=None,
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
