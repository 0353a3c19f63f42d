"""Celery tasks. Each is safe to run twice."""

from collections.abc import Iterable
from contextlib import suppress

from fludetector.celery import app
from surveillance.actions import retraining
from surveillance.actions.feeds import fetch_feed
from surveillance.actions.refresh import refresh_region
from surveillance.errors import Refusal
from surveillance.models import Feed, Region, TrainedClassifier
from surveillance.models.evidence import regions_to_refresh


@app.task
def refresh_all() -> None:
    """One task per region, so that workers share them and a failure stops only its own."""
    queue_refresh(regions_to_refresh())


@app.task
def refresh(code: str) -> None:
    refresh_region(Region.objects.get(code=code))


@app.task
def fetch_all() -> None:
    for feed in Feed.objects.filter(enabled=True):
        fetch.delay(feed.name)


@app.task
def fetch(name: str) -> None:
    with suppress(Refusal):  # It is kept on the feed, and shown in the admin.
        fetch_feed(Feed.objects.get(name=name))
    queue_changed()


@app.task
def retrain(pk: int) -> None:
    retraining.retrain(TrainedClassifier.objects.get(pk=pk))


def queue_refresh(regions: Iterable[Region]) -> None:
    for region in regions:
        refresh.delay(region.code)


def queue_changed() -> None:
    """Refits, in the background, each region whose data has changed."""
    queue_refresh(Region.objects.filter(pendingchange__isnull=False).distinct())
