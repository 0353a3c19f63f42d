"""Celery tasks. Each is safe to run twice.

Imports and recounts have a queue of their own, so that they cannot hold up the night's work.
"""

import json
from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime, timedelta

from celery.schedules import crontab
from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.db import transaction
from django.db.models import Min, QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from fludetector.celery import app
from surveillance.actions import collecting
from surveillance.actions.classifiers import retraining
from surveillance.actions.operations import alerts, briefings
from surveillance.actions.posts import archives, erasing, importing, interruptions, previews, removal
from surveillance.actions.posts.recount import Stretch, recount_stretch, stale_stretches
from surveillance.actions.refresh.freshness import most_awaited_first, stale_regions
from surveillance.actions.refresh.refreshing import forget_outdated_shared_fits, refresh_region
from surveillance.actions.reports import uploads
from surveillance.actions.reports.feeds import fetch_feeds
from surveillance.models import (
    Archive,
    Collector,
    Feed,
    IssuedBriefing,
    Job,
    Lease,
    Pulse,
    Region,
    Run,
    Summary,
    TrainedClassifier,
)
from surveillance.queries.evidence import regions_to_refresh
from surveillance.tasks.durable import durable, forget_delivered_messages, send_overdue_jobs

# The queues.
NIGHTLY = "celery"
BULK = "bulk"
WATCH_EVERY = timedelta(minutes=10)
# For beat's own message to arrive.
BEATS_HEAD_START = timedelta(minutes=1)


@app.task
def tend() -> None:
    """Every minute: starts what is due, what was dropped, and what was missed while the machine was off."""
    Pulse.beat("tend")
    send_overdue_jobs()
    interruptions.end_interrupted(_import_has_job)
    for collector in Collector.objects.filter(enabled=True, next_at__lte=timezone.now()):
        collect.later(collector.pk)
    _queue_fetches(Feed.objects.filter(retry_at__lte=timezone.now()))
    if _was_missed(settings.FETCH_CRON, Pulse.last("fetch_all")):
        fetch_all()
    last_refresh = Pulse.last("refresh_all") or Summary.objects.aggregate(first=Min("refreshed_at"))["first"]
    # The night waits for data that is on its way, rather than publish twice.
    if not _data_is_arriving() and _was_missed(settings.REFRESH_CRON, last_refresh):
        refresh_all()
    last_watch = Pulse.last("watch")
    if last_watch is None or timezone.now() - last_watch > WATCH_EVERY:
        Pulse.beat("watch")
        watch.later()


def _data_is_arriving() -> bool:
    first_attempts = Job.objects.filter(task__in=[fetch.name, collect.name], error="", attempts__lte=1)
    collectors_at_work = Lease.objects.filter(name__startswith="collector", until__gt=Now())
    return first_attempts.exists() or collectors_at_work.exists()


def _was_missed(cron: str, last: datetime | None) -> bool:
    if last is None:
        return True
    overdue_by = -crontab.from_string(cron).remaining_estimate(timezone.localtime(last))
    return overdue_by > BEATS_HEAD_START


@durable(NIGHTLY)
def watch() -> None:
    forget_delivered_messages()
    alerts.tell_analysts()


@app.task
@transaction.atomic
def refresh_all() -> None:
    """One task per region, so that workers share them and a failure stops only its own."""
    Pulse.beat("refresh_all")
    queue_refresh(regions_to_refresh())
    tidy.later()


@durable(NIGHTLY)
def refresh(code: str) -> None:
    for region in Region.objects.filter(code=code):
        refresh_region(region)


@durable(NIGHTLY)
def tidy() -> None:
    collecting.discover_in_collected_posts()
    erasing.expire_collected_text()
    previews.expire_previews()
    uploads.expire_previews()
    SessionStore.clear_expired()
    forget_outdated_shared_fits()
    _queue_recounts()


@app.task
@transaction.atomic
def fetch_all() -> None:
    Pulse.beat("fetch_all")
    _queue_fetches(Feed.objects.filter(retry_at=None))


@transaction.atomic
def _queue_fetches(feeds: QuerySet[Feed]) -> None:
    by_service = defaultdict(list)
    for feed in feeds.filter(enabled=True).order_by("name"):
        by_service[feed.traits.service].append(feed.name)
    for names in by_service.values():
        Feed.objects.filter(name__in=names).update(retry_at=None)
        fetch.later(*names)


@durable(NIGHTLY)
def fetch(*names: str) -> None:
    try:
        fetch_feeds(list(Feed.objects.filter(name__in=names).order_by("name")))
    finally:
        catch_up.later()


@durable(NIGHTLY)
def collect(pk: int) -> None:
    for collector in Collector.objects.filter(pk=pk, enabled=True):
        reached = collector.reached
        collecting.collect(collector)
        # A whole day often comes after the night's refresh.
        if collector.traits.whole_days and collector.reached != reached:
            catch_up.later()


@durable(NIGHTLY)
def mail_briefing(pk: int) -> None:
    briefings.mail(IssuedBriefing.objects.get(pk=pk))


@durable(BULK)
def retrain(pk: int) -> None:
    retraining.retrain(TrainedClassifier.objects.get(pk=pk))


@durable(BULK)
def cut_archive(run_id: int) -> None:
    if cut_archive.is_resumed():
        interruptions.note_resumed(run_id)
    for part_id in archives.cut_archive(run_id):
        import_part.later(run_id, part_id)
    if archives.is_read(run_id):
        finish_import.later(run_id)


@durable(BULK)
def import_part(run_id: int, part_id: int) -> None:
    if import_part.is_resumed():
        interruptions.note_resumed(run_id)
    archives.import_waiting_part(part_id)
    if archives.is_read(run_id):
        finish_import.later(run_id)


@durable(BULK)
def finish_import(run_id: int) -> None:
    try:
        importing.finish_import(run_id)
    finally:
        Archive.objects.filter(pk=run_id).exclude(run__status=Run.Status.IMPORTING).delete()
        catch_up.later()


def _import_has_job(run_id: int) -> bool:
    jobs = Job.objects.filter(task__in=[cut_archive.name, import_part.name, finish_import.name])
    return any(json.loads(arguments)[0] == run_id for arguments in jobs.values_list("arguments", flat=True))


@durable(BULK)
def remove_import(run_id: int) -> None:
    removal.carry_out_removal(run_id)
    catch_up.later()


@durable(NIGHTLY)
def catch_up() -> None:
    """Recounts what is out of date, and then refreshes each region whose results may be too."""
    if not _queue_recounts():
        _refresh_changed()


def _queue_recounts() -> int:
    stretches = list(stale_stretches())
    for stretch in stretches:
        recount.later(*stretch)
    return len(stretches)


@durable(BULK)
def recount(language: str, *numbers: int) -> None:
    recount_stretch(Stretch(language, *numbers))
    # Of the last ones, which may end together, at least one finds no other waiting.
    if not Job.objects.filter(task=recount.name, attempts=0).exists():
        _refresh_changed()


def _refresh_changed() -> None:
    queue_refresh(stale_regions())


def queue_refresh(regions: Iterable[Region]) -> None:
    for region in most_awaited_first(regions):
        refresh.later(region.code)
