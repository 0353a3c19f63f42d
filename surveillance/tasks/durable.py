"""Tasks that finish even if a worker is killed or the broker loses their message.

`task.later()` writes a job in the caller's transaction, and beat sends each job again until it is done.
"""

import json
import logging
import time
from collections.abc import Callable
from contextlib import nullcontext, suppress
from datetime import timedelta
from typing import TYPE_CHECKING, Any, cast

from celery import Task
from django.conf import settings
from django.db import DatabaseError, InterfaceError, transaction
from django.utils import timezone
from kombu.exceptions import OperationalError

from fludetector.celery import app
from surveillance.errors import Refusal, describe
from surveillance.models import Job
from surveillance.models.jobs import lease

PREFIX = "job-"
EMBEDDED = "sqla+sqlite:///"
# Between two reminders of a job that is waiting, and two attempts at one that fails.
LONGEST_WAIT = timedelta(minutes=15)
LONGEST_REST = timedelta(hours=6)
MOST_DOUBLINGS = 20  # Far past the longest rest. Many more would overflow.
logger = logging.getLogger(__name__)
Base = Task[..., None] if TYPE_CHECKING else Task


class Durable(Base):  # type: ignore[valid-type,misc]
    queue_name: str

    def later(self, *arguments: object) -> None:
        fields = {"task": self.name, "arguments": json.dumps(arguments)}
        Job.objects.filter(**fields).exclude(error="").delete()
        # An update, so that no worker starts the waiting job before this transaction's data is in.
        if not Job.objects.filter(**fields, attempts=0).update(error=""):
            job = Job.objects.create(
                **fields, due_at=timezone.now() + timedelta(seconds=settings.LEASE_SECONDS)
            )
            transaction.on_commit(lambda: _send(job))

    def is_resumed(self) -> bool:
        """Whether an earlier attempt at the running job was cut short."""
        name = self.request.id or ""
        if not name.startswith(PREFIX):
            return False
        return Job.objects.filter(pk=name.removeprefix(PREFIX), attempts__gt=1).exists()

    def __call__(self, *arguments: Any) -> None:
        if not (self.request.id or "").startswith(PREFIX):
            self.run(*arguments)
            return
        jobs = Job.objects.filter(pk=self.request.id.removeprefix(PREFIX))
        with lease(self.request.id) if jobs.exists() else nullcontext(False) as held:
            if not (held and (job := jobs.first())):
                return
            # Set beforehand, for a job that takes its worker down with it.
            doublings = min(job.attempts, MOST_DOUBLINGS)
            rest = min(timedelta(seconds=settings.LEASE_SECONDS * 2**doublings), LONGEST_REST)
            jobs.update(attempts=job.attempts + 1, tried_at=timezone.now(), due_at=timezone.now() + rest)
            started = time.monotonic()
            outcome = "done"
            try:
                self.run(*arguments)
            except Refusal:  # It is on record where it arose, and would only happen again.
                outcome = "refused"
            except Exception as error:
                with suppress(DatabaseError, InterfaceError):
                    jobs.update(error=describe(error))
                raise
            jobs.delete()
            logger.info(outcome, extra={"job": str(job), "seconds": round(time.monotonic() - started, 2)})


def durable(queue: str) -> Callable[[Callable[..., None]], Durable]:
    return app.task(base=Durable, queue_name=queue)


def _send(job: Job) -> bool:
    task = cast(Durable, app.tasks[job.task])
    try:
        task.apply_async(json.loads(job.arguments), task_id=f"{PREFIX}{job.pk}", queue=task.queue_name)
    except OperationalError:
        logger.warning("The broker cannot be reached. The job %s will be sent again.", job)
        return False
    return True


def send_overdue_jobs() -> None:
    """Less often the longer a job has waited, so that a backlog does not flood the broker."""
    now = timezone.now()
    for job in Job.objects.filter(due_at__lte=now).order_by("pk"):
        wait = max(min((now - job.tried_at) / 2, LONGEST_WAIT), timedelta(seconds=settings.LEASE_SECONDS))
        is_ours = Job.objects.filter(pk=job.pk, due_at=job.due_at).update(due_at=now + wait)
        if is_ours and not _send(job):
            return


def forget_delivered_messages() -> None:
    """The embedded broker keeps them until its queues are purged, which is done while no job is waiting.

    A message that comes just then is lost, and made up for like any other.
    """
    if settings.CELERY_BROKER_URL.startswith(EMBEDDED) and not Job.objects.filter(attempts=0).exists():
        app.control.purge()
