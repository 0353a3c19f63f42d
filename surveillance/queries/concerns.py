"""What analysts should be told about."""

import hashlib
from collections.abc import Iterator
from datetime import timedelta
from typing import NamedTuple

from django.conf import settings
from django.db import models
from django.utils import timezone

from surveillance.models import Scorecard
from surveillance.models.alerts import Alert
from surveillance.models.collectors import Collector
from surveillance.models.feeds import Feed
from surveillance.models.jobs import Job
from surveillance.models.runs import Run
from surveillance.nowcast.catalogue import DEFAULT
from surveillance.nowcast.schedule import MAX_LIVE_AGE
from surveillance.queries.record import public_level_changes
from surveillance.queries.status import REFRESH_DUE, Freshness, freshness, refresh_errors
from surveillance.queries.storage import free_bytes

# How long an event stays on the list, and how long a passing fault has to mend itself.
NEWS = timedelta(days=7)
PATIENCE = timedelta(hours=1)
# An alert of drift starts above the first ratio and ends below the second, so that it does not flicker.
DRIFT_STARTS = 1.15
DRIFT_ENDS = 1.0
DRIFT_WEEKS = 8
MANY_ATTEMPTS = 3


class Concern(NamedTuple):
    key: str
    message: str
    patience: timedelta = timedelta(0)


def concerns(regions: list[Freshness] | None = None) -> Iterator[Concern]:
    """`regions` is their freshness, for a caller that has it already."""
    if regions is None:
        regions = freshness()
    yield from _levels()
    yield from _failures()
    yield from _silences(regions)
    yield from _drifts(regions)


def _levels() -> Iterator[Concern]:
    changes = public_level_changes().exclude(previous="")
    since = timezone.now() - NEWS
    for change in changes.filter(made_at__gt=since, withdrawn_at=None):
        yield Concern(f"level {change.pk}", f"{change}. {change.account}")
    for change in changes.filter(withdrawn_at__gt=since):
        yield Concern(f"correction {change.pk}", f"{change}. {change.account}")


def _failures() -> Iterator[Concern]:
    if (free := free_bytes()) < settings.LOW_DISK_BYTES:
        yield Concern("disk", f"The site’s disk is nearly full: {free // 1024**2:,} MB are left.")
    for region, error in refresh_errors().items():
        yield Concern(f"refresh {region.pk}", f"The refresh of {region} failed: {error}")
    runs = Run.objects.filter(
        kind__in=[Run.Kind.POSTS, Run.Kind.MARKERS], started_at__gt=timezone.now() - NEWS
    )
    for run in runs.exclude(error=""):
        yield Concern(f"run {run.pk}", f"{run.get_kind_display()} failed: {run.error}")
    # These three have alerts of their own, unless they kill their worker.
    covered = models.Q(task__regex=r"\.(refresh|fetch|collect)$") & ~models.Q(error="")
    for job in Job.objects.filter(attempts__gte=MANY_ATTEMPTS).exclude(covered):
        yield Concern(f"job {job.task}", f"The job {job} keeps failing: {job.error or 'its worker dies.'}")


def _silences(regions: list[Freshness]) -> Iterator[Concern]:
    for feed in Feed.objects.all():
        if feed.problem:
            yield Concern(f"feed {feed.pk}", f"{feed}: {feed.problem}")
        for fault in feed.passed_over if feed.enabled else ():
            digest = hashlib.sha256(fault.encode()).hexdigest()[:16]
            yield Concern(f"feed {feed.pk} {digest}", f"{feed} was stored without one part. {fault}")
    for collector in Collector.objects.select_related("region"):
        if collector.problem:
            yield Concern(f"collector {collector.pk}", f"{collector}: {collector.problem}", PATIENCE)
    for row in regions:
        late = {
            "report overdue": f"has had no official rate since the week to {row.report}",
            "signal overdue": f"has had no web signal since {row.signal}",
        }
        # One that has failed has its own alert, and one that was never refreshed is still new.
        if row.refreshed_at and "refresh failed" not in row.problems:
            late["refresh overdue"] = f"has not been refreshed for {REFRESH_DUE // timedelta(hours=1)} hours"
        for problem in row.problems:
            if problem in late:
                yield Concern(f"{problem} {row.region.pk}", f"{row.region} {late[problem]}.", PATIENCE)


def _drifts(regions: list[Freshness]) -> Iterator[Concern]:
    raised = set(Alert.objects.values_list("key", flat=True))
    not_stale = timezone.localdate() - timedelta(MAX_LIVE_AGE)
    current = {row.series.pk: row.region for row in regions if row.estimate and row.estimate >= not_stale}
    cards = Scorecard.objects.filter(series__in=current, model=DEFAULT.name, of=Scorecard.Of.ALL)
    for series, lately in cards.order_by("series__region__name").values_list("series", "scores__lately"):
        region = current[series]
        key = f"drift {region.pk}"
        limit = DRIFT_ENDS if key in raised else DRIFT_STARTS
        if lately and lately["weeks"] >= DRIFT_WEEKS and (lately["relative"] or 0) > limit:
            yield Concern(
                key,
                f"{region}: over the last {lately['weeks']} official weeks the estimate has had "
                f"{lately['relative'] - 1:.0%} more error than official rates alone.",
            )
