"""Celery tasks. Each is safe to run twice."""

from collections.abc import Iterable

from fludetector.celery import app
from surveillance.actions.refresh import refresh_region
from surveillance.models import Region
from surveillance.models.evidence import regions_to_refresh


@app.task
def refresh_all() -> None:
    """One task per region, so that workers share them and a failure stops only its own."""
    queue_refresh(regions_to_refresh())


@app.task
def refresh(code: str) -> None:
    refresh_region(Region.objects.get(code=code))


def queue_refresh(regions: Iterable[Region]) -> None:
    for region in regions:
        refresh.delay(region.code)


def queue_changed() -> None:
    """Refits, in the background, each region whose data has changed."""
    queue_refresh(Region.objects.filter(pendingchange__isnull=False).distinct())
