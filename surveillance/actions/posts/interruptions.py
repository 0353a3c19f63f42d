"""An import whose process has died must say so. A live one holds a lease, or the workers have its job."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from surveillance.models import Archive, Lease, Run
from surveillance.models.jobs import lease
from surveillance.models.site import sole_writer

INTERRUPTED = "It was interrupted, as the process that ran it was stopped. Import the file again."
RESUMED = "It was interrupted, and went on from where it had stopped. That lost no post."


def _lease_name(run: Run) -> str:
    return f"import {run.pk}"


@contextmanager
def attending(run: Run) -> Iterator[None]:
    """Until the import is finished, waits as a preview, or has been handed to the workers."""
    with lease(_lease_name(run)):
        yield


def _is_attended(run: Run) -> bool:
    return Lease.objects.filter(name=_lease_name(run), until__gt=Now()).exists()


def unfinished_imports() -> QuerySet[Run]:
    return Run.objects.filter(status=Run.Status.IMPORTING, finished_at=None)


def is_under_way(run: Run) -> bool:
    return _is_attended(run) or Archive.objects.filter(pk=run.pk).exists()


def end_interrupted(has_job: Callable[[int], bool]) -> None:
    """Their posts so far stay, and what was kept of their files is freed."""
    # A new import has a moment without either.
    settled = timezone.now() - timedelta(seconds=settings.LEASE_SECONDS)
    candidates = unfinished_imports().filter(started_at__lt=settled)
    for run in list(candidates):
        # In this order, as the job is made before the lease is given up.
        if _is_attended(run) or has_job(run.pk):
            continue
        with sole_writer():
            if candidates.filter(pk=run.pk).update(error=INTERRUPTED, finished_at=timezone.now()):
                Archive.objects.filter(pk=run.pk).delete()
                run.release_source()


def note_resumed(run_id: int) -> None:
    with sole_writer():
        for run in unfinished_imports().filter(pk=run_id):
            if RESUMED not in run.notes:
                run.notes = [*run.notes, RESUMED]
                run.save(update_fields=["notes"])
