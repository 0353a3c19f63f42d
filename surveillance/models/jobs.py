"""Work that is owed, and who is doing it. The broker only carries reminders, and may lose or repeat them."""

import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta

from django.conf import settings
from django.db import DatabaseError, InterfaceError, connection, models
from django.db.models.functions import Now
from django.utils import timezone


class Job(models.Model):
    task = models.CharField(max_length=100)
    arguments = models.CharField(max_length=200, help_text="A JSON list.")
    tried_at = models.DateTimeField(default=timezone.now, help_text="Or when it was made.")
    due_at = models.DateTimeField(help_text="When it is sent to the workers again, if it is still here.")
    attempts = models.PositiveSmallIntegerField(default=0)
    error = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"{self.task.rpartition('.')[2]} {self.arguments}"


def next_try(at: datetime) -> str:
    """A sentence to follow the cause of a failure."""
    if at <= timezone.now():
        return "The next try is due."
    local = timezone.localtime(at)
    return f"The next try is at {local:%H:%M %Z} on {local.day} {local:%B}."


class Lease(models.Model):
    name = models.CharField(max_length=100, primary_key=True)
    holder = models.UUIDField()
    until = models.DateTimeField()

    def __str__(self) -> str:
        return self.name


@contextmanager
def lease(name: str) -> Iterator[bool]:
    """Whether this process alone holds the name. If it dies, the name is soon free again.

    Times are the database's, as the clocks of several machines differ.
    """
    holder = uuid.uuid4()
    until = Now() + timedelta(seconds=settings.LEASE_SECONDS)
    Lease.objects.filter(name=name, until__lt=Now()).delete()
    Lease.objects.bulk_create([Lease(name=name, holder=holder, until=until)], ignore_conflicts=True)
    mine = Lease.objects.filter(name=name, holder=holder)
    ended = threading.Event()
    if not mine.exists():
        yield False
        return

    def renew() -> None:
        while not ended.wait(settings.LEASE_SECONDS / 4):
            with suppress(DatabaseError, InterfaceError):  # The work itself will meet the fault.
                mine.update(until=until)
            connection.close()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield True
    finally:
        ended.set()
        with suppress(DatabaseError, InterfaceError):
            mine.delete()


class Pulse(models.Model):
    """When a recurring task last started."""

    name = models.CharField(max_length=20, primary_key=True)
    at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name

    @classmethod
    def beat(cls, name: str) -> None:
        cls.objects.update_or_create(name=name, defaults={"at": timezone.now()})

    @classmethod
    def last(cls, name: str) -> datetime | None:
        return cls.objects.filter(name=name).values_list("at", flat=True).first()
