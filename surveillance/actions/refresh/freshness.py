"""Which regions' results are what the data says today, and in what order the others are wanted."""

import hashlib
from collections.abc import Iterable

from django.db import transaction
from django.db.models import Max
from django.db.models.functions import Coalesce
from django.utils import timezone

from surveillance.models import Region, Report, Run, Summary
from surveillance.queries.evidence import regions_to_refresh
from surveillance.queries.fingerprint import data_fingerprint

NOTHING_NEW = {"estimates": 0, "fits": 0}


class DataState:
    """Take it before reading the data, so that a change made meanwhile is left for the next refresh."""

    def __init__(self) -> None:
        self.taken_at = timezone.now()
        self.fingerprint = data_fingerprint()

    def fingerprint_for(self, region: Region) -> str:
        """Results depend on the data and on the region's date."""
        return hashlib.sha256(f"{self.fingerprint} {region.today()}".encode()).hexdigest()

    def up_to_date(self, regions: list[Region]) -> list[Region]:
        summaries = Summary.objects.filter(series__region__in=regions)
        stored = dict(summaries.values_list("series__region", "fingerprint"))
        return [region for region in regions if stored.get(region.pk) == self.fingerprint_for(region)]

    def vouch_for(self, regions: list[Region]) -> list[Region]:
        """Counts those that are up to date as refreshed now, and returns them."""
        current = self.up_to_date(regions)
        fingerprints = {self.fingerprint_for(region) for region in current}
        summaries = Summary.objects.filter(series__region__in=current, fingerprint__in=fingerprints)
        summaries.update(refreshed_at=self.taken_at)
        return current


def stale_regions() -> list[Region]:
    """Those whose results may not be what the data says today."""
    state = DataState()
    regions = list(regions_to_refresh())
    current = set(state.up_to_date(regions))
    return [region for region in regions if region not in current]


def refresh_those_up_to_date(regions: list[Region]) -> dict[Region, Run]:
    """The refresh of all that have nothing to do, at the cost of one."""
    state = DataState()
    with transaction.atomic():
        runs = {
            region: Run(
                kind=Run.Kind.REFRESH,
                subject=region.code,
                region=region,
                counts=NOTHING_NEW,
                started_at=state.taken_at,
                finished_at=timezone.now(),
            )
            for region in state.vouch_for(regions)
        }
        Run.objects.bulk_create(runs.values())
    return runs


def most_awaited_first(regions: Iterable[Region]) -> list[Region]:
    """Those with an upload of their own to take in, and then the rest, which only learn from it.

    Within each, the largest come first: they take longest, and most people wait for them.
    """
    refreshed = dict(Summary.objects.values_list("series__region").annotate(Max("refreshed_at")))
    uploads = Report.objects.exclude(stored_at=None).values_list("regions")
    changed = dict(uploads.annotate(at=Max(Coalesce("undone_at", "stored_at"))))
    with_news = Region.objects.around(
        pk for pk, changed_at in changed.items() if pk not in refreshed or changed_at > refreshed[pk]
    )
    return sorted(regions, key=lambda region: (region.pk not in with_news, -region.population))
