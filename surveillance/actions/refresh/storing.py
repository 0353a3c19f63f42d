"""Replaces a region's current results. Call these in the refresh's transaction."""

from dataclasses import dataclass

from surveillance.actions.refresh.estimate_rows import EstimateRow
from surveillance.actions.refresh.estimating import NewResults
from surveillance.actions.refresh.thresholds import BySeason
from surveillance.models import Estimate, Fit, Region, Scorecard, Series, Summary, Threshold
from surveillance.models.bulk import insert_rows
from surveillance.models.situation_json import situation_json
from surveillance.nowcast.catalogue import DEFAULT
from surveillance.queries.public import retractions_of
from surveillance.queries.situation_builder import build_situations

# Below the number of parameters that SQLite takes.
DELETED_AT_ONCE = 10_000


@dataclass(frozen=True)
class SeriesResults:
    """All that is to be stored of one series."""

    estimated: NewResults
    thresholds: BySeason
    summary: Summary
    scorecards: list[Scorecard]


def store_results(region: Region, results: list[SeriesResults]) -> None:
    for one in results:
        _store_estimates(one.estimated)
        _store_fits(one.estimated)
        _store_thresholds(one.estimated.series, one.thresholds)
        one.summary.save()
    series = [one.estimated.series for one in results]
    Scorecard.objects.filter(series__in=series).delete()
    Scorecard.objects.bulk_create(card for one in results for card in one.scorecards)
    _store_situations(series)
    _delete_results_of_other_series(region, kept=series)


def _store_estimates(results: NewResults) -> None:
    series = results.series
    kept = {estimate.pk for estimate in results.estimates}
    outdated = list(set(series.estimates.values_list("pk", flat=True)) - kept)
    for first in range(0, len(outdated), DELETED_AT_ONCE):
        Estimate.objects.filter(pk__in=outdated[first : first + DELETED_AT_ONCE]).delete()
    columns = ("series_id", "kind", "fingerprint", *EstimateRow._fields)
    rows = [
        (series.pk, kind, fingerprint, day.isoformat(), *others)
        for (day, *others), kind, fingerprint, _ in results.new_estimates
    ]
    insert_rows(Estimate._meta.db_table, columns, rows)


def _store_fits(results: NewResults) -> None:
    fits = results.series.fits
    Fit.objects.bulk_create(results.new_fits)
    fits.filter(current=True).update(current=False)
    fits.filter(fingerprint__in=results.current_fits).update(current=True)


def _store_thresholds(series: Series, thresholds: BySeason) -> None:
    kept = [threshold.pk for threshold in thresholds.values() if threshold.pk]
    new = [threshold for threshold in thresholds.values() if not threshold.pk]
    series.thresholds.filter(official=False).exclude(pk__in=kept).delete()
    # An analyst may have entered one meanwhile.
    Threshold.objects.bulk_create(new, ignore_conflicts=True)


def _store_situations(series: list[Series]) -> None:
    """Last, as they are made from all the rest. Pages then need no more than a row for each series."""
    unretracted = {one.pk: one for one in series if not retractions_of(one)}
    for pk, situation in build_situations(unretracted, DEFAULT).items():
        text = situation_json().dump_json(situation, exclude_defaults=True).decode()
        Summary.objects.filter(pk=pk).update(situation=text)


def _delete_results_of_other_series(region: Region, kept: list[Series]) -> None:
    others = region.series.filter(summary__isnull=False).exclude(pk__in=[series.pk for series in kept])
    for series in others:
        for table in (Estimate, Fit, Scorecard, Summary):
            table.objects.filter(series=series).delete()
        Threshold.objects.filter(series=series, official=False).delete()
