from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import models
from django.utils import timezone

from surveillance.errors import Refusal
from surveillance.models.regions import Location, Region
from surveillance.models.sources import Source


class Run(models.Model):
    """An import, a fetch or a refresh."""

    class Kind(models.TextChoices):
        POSTS = "posts", "Import of posts"
        REPORT = "report", "Import of a report"
        SIGNALS = "signals", "Import of a count table"
        MARKERS = "markers", "Import of markers"
        FETCH = "fetch", "Fetch of official rates"
        REFRESH = "refresh", "Refresh"

    kind = models.CharField(max_length=10, choices=Kind)
    subject = models.CharField(max_length=255)
    source = models.ForeignKey(Source, models.PROTECT, null=True, blank=True)
    region = models.ForeignKey(Region, models.SET_NULL, null=True, blank=True)
    started_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True, blank=True)
    counts = models.JSONField(default=dict, blank=True)
    error = models.TextField(blank=True)
    # What an import of posts covered. Within it, a day without posts is a zero rather than a gap.
    first_day = models.DateField(null=True, blank=True)
    last_day = models.DateField(null=True, blank=True)
    locations = models.ManyToManyField(Location, related_name="+", blank=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"{self.get_kind_display()}: {self.subject}"

    @property
    def tally(self) -> str:
        return ", ".join(f"{count:,} {name}" for name, count in self.counts.items())


@contextmanager
def recorded(kind: Run.Kind, subject: str, **fields: Any) -> Iterator[Run]:
    """Logs the work inside as a run, with its error if it fails."""
    run = Run.objects.create(kind=kind, subject=subject[:255], **fields)
    try:
        yield run
    except BaseException as error:
        run.error = str(error) if isinstance(error, Refusal) else f"{type(error).__name__}: {error}"
        raise
    finally:
        run.finished_at = timezone.now()
        run.save(update_fields=["finished_at", "counts", "error"])
