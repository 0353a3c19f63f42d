"""The regions that have data, each with its latest estimate."""

from typing import NamedTuple

from django.db.models import OuterRef, Subquery

from surveillance.models.evidence import regions_with_data
from surveillance.models.regions import Region
from surveillance.models.results import Estimate, ModelName, Summary


class Entry(NamedTuple):
    region: Region
    summary: Summary | None
    latest: Estimate | None


def overview() -> list[Entry]:
    newest = Estimate.objects.public().filter(region=OuterRef("pk"), model=ModelName.DEFAULT).order_by("-day")
    summaries = Summary.objects.in_bulk()
    listed = regions_with_data() | Region.objects.filter(pk__in=list(summaries))
    regions = list(listed.select_related("hold").annotate(newest=Subquery(newest.values("pk")[:1])))
    estimates = Estimate.objects.in_bulk([region.newest for region in regions if region.newest])
    return [Entry(region, summaries.get(region.pk), estimates.get(region.newest)) for region in regions]
