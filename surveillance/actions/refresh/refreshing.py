"""The nightly job for one region: bring its current results in line with the data, wholly or not at all."""

from datetime import datetime

from django.db import transaction

from surveillance.actions.refresh.estimating import NewResults, estimate_series
from surveillance.actions.refresh.freshness import NOTHING_NEW, DataState
from surveillance.actions.refresh.recording import record
from surveillance.actions.refresh.scoring import scorecards
from surveillance.actions.refresh.storing import SeriesResults, store_results
from surveillance.actions.refresh.summary import summarise
from surveillance.actions.refresh.thresholds import season_thresholds
from surveillance.indicators import DEFAULT_INDICATOR, MODELLED
from surveillance.models import Region, Report, Run, Series, Site, StoredFit, Summary
from surveillance.models.runs import recorded
from surveillance.nowcast.fingerprints import fit_fingerprint
from surveillance.queries.evidence import regions_with_signals
from surveillance.queries.pool import load_pool
from surveillance.queries.reference_rates import ReferenceRates, reference_rates


class Overtaken(Exception):
    """Another refresh of the region ended first, or data that this one has read was undone."""


def refresh_region(region: Region) -> Run:
    with recorded(Run.Kind.REFRESH, region.code, region=region) as run:
        while True:
            try:
                run.counts = _refresh(region)
            except Overtaken:
                continue
            return run


def forget_outdated_shared_fits() -> None:
    """Those of rates or code that have changed since. No refresh would load them again."""
    pool = load_pool(StoredFit.objects)
    for day, fingerprint in StoredFit.objects.values_list("day", "fingerprint"):
        if fingerprint != fit_fingerprint(pool, day.toordinal()):
            StoredFit.objects.filter(day=day, fingerprint=fingerprint).delete()


def _refresh(region: Region) -> dict[str, int]:
    earlier_refresh = _last_refresh(region)
    earlier_undos = _undos()
    state = DataState()
    fingerprint = state.fingerprint_for(region)
    if state.vouch_for([region]):
        return NOTHING_NEW

    # All is worked out first, as on SQLite every other writer waits for the transaction.
    region = Region.objects.get(pk=region.pk)
    results = []
    for series, reference in _series_with_results(region):
        pool = load_pool(StoredFit.objects, state.fingerprint)
        results.append(_complete(estimate_series(series, reference, pool), state.taken_at, fingerprint))

    with transaction.atomic():
        Region.objects.select_for_update(no_key=True).get(pk=region.pk)
        if _last_refresh(region) != earlier_refresh:
            raise Overtaken
        store_results(region, results)
        # An undo waits from here on, so it either withdraws what is recorded now or is noticed.
        Site.objects.select_for_update().get()
        if _undos() != earlier_undos:
            raise Overtaken
        record([one.summary for one in results])
    return {
        "estimates": sum(len(one.estimated.new_estimates) for one in results),
        "fits": sum(len(one.estimated.new_fits) for one in results),
    }


def _complete(estimated: NewResults, refreshed_at: datetime, fingerprint: str) -> SeriesResults:
    """Adds all that follows from the estimates."""
    last_day = max(estimated.last_days.values(), default=None)
    thresholds = season_thresholds(estimated.series, estimated.reference.official, last_day)
    summary = summarise(estimated, thresholds)
    summary.refreshed_at = refreshed_at
    summary.fingerprint = fingerprint
    cards = [] if summary.lacks else list(scorecards(estimated, thresholds))
    return SeriesResults(estimated=estimated, thresholds=thresholds, summary=summary, scorecards=cards)


def _last_refresh(region: Region) -> set[tuple[datetime, str]]:
    return set(Summary.objects.filter(series__region=region).values_list("refreshed_at", "fingerprint"))


def _undos() -> int:
    reports = Report.objects.filter(status=Report.Status.UNDONE)
    return reports.count() + Run.objects.filter(kind=Run.Kind.POSTS, status=Run.Status.UNDONE).count()


def _series_with_results(region: Region) -> list[tuple[Series, ReferenceRates]]:
    """Those with official rates. With signals alone, the usual one borrows weights or says what it lacks."""
    inside = Series.objects.modelled().reported().filter(region__in=Region.objects.within([region.pk]))
    rated = set(inside.values_list("indicator", flat=True))
    with_signals = {DEFAULT_INDICATOR.code} if regions_with_signals().filter(pk=region.pk).exists() else set()
    found = []
    for indicator in sorted(rated | with_signals, key=MODELLED.index):
        series = Series.objects.of(region, indicator)
        reference = reference_rates(series)
        if len(reference.official) or indicator in with_signals:
            if series.pk is None:  # An upload may be making it too.
                series = Series.objects.get_or_create(region=region, indicator=indicator, age=series.age)[0]
            found.append((series, reference))
    return found
