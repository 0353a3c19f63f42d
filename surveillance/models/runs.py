from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from datetime import date
from typing import Any

from django.db import models
from django.utils import timezone

from surveillance.errors import describe, printable
from surveillance.models.explained import Explained
from surveillance.models.regions import Location, Region
from surveillance.models.sources import Source

# More would bury the summary.
MAX_NOTES = 100
# The order in which a summary gives its counts. Any other follows these.
FIRST_COUNTS = ("counted", "stored", "duplicate", "repost", "unlocated", "new markers", "new", "estimates")


class Run(Explained):
    """An import, a fetch or a refresh."""

    class Kind(models.TextChoices):
        POSTS = "posts", "Import of posts"
        REPORT = "report", "Import of a report"
        SIGNALS = "signals", "Import of a count table"
        MARKERS = "markers", "Import of markers"
        FETCH = "fetch", "Fetch of official rates"
        COLLECT = "collect", "A day’s collecting"
        REFRESH = "refresh", "Refresh"

    class Status(models.TextChoices):
        """Of an import of posts."""

        PREVIEW = "preview", "Not confirmed"
        IMPORTING = "importing", "Not finished"
        STORED = "stored"
        ERASING = "erasing", "Its text is being deleted"
        ERASED = "erased", "Stored without text"
        UNDOING = "undoing", "Being undone"
        UNDONE = "undone"

    kind = models.CharField(max_length=10, choices=Kind)
    subject = models.CharField(max_length=255)
    source = models.ForeignKey(Source, models.PROTECT, null=True, blank=True)
    region = models.ForeignKey(Region, models.SET_NULL, null=True, blank=True)
    started_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True, blank=True)
    counts = models.JSONField(default=dict, blank=True)
    error = models.TextField(blank=True)
    status = models.CharField(max_length=10, choices=Status, blank=True)
    notes = models.JSONField(default=list, blank=True, help_text="Bad lines, and files that were skipped.")
    # Where its posts are.
    first_day = models.DateField(null=True, blank=True)
    last_day = models.DateField(null=True, blank=True)
    locations = models.ManyToManyField(Location, related_name="+", blank=True)
    stored_by_region = models.JSONField(default=dict, blank=True, editable=False)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"{self.get_kind_display()}: {self.subject}"

    @property
    def status_text(self) -> str:
        if self.status == self.Status.STORED and not self.counts.get("stored"):
            return "No new post was stored"
        return self.get_status_display() or "Nothing was stored"

    @property
    def counts_text(self) -> str:
        # PostgreSQL does not keep the order of keys.
        names = dict.fromkeys([*(name for name in FIRST_COUNTS if name in self.counts), *self.counts])
        return ", ".join(f"{self.counts[name]:,} {name}" for name in names)

    def add_counts(self, counts: Mapping[str, int]) -> None:
        self.counts = {
            name: self.counts.get(name, 0) + counts.get(name, 0) for name in {**self.counts, **counts}
        }

    def add_stored(self, by_region: Mapping[str, int]) -> None:
        self.stored_by_region = dict(Counter(self.stored_by_region) + Counter(by_region))

    def add_notes(self, notes: list[str]) -> None:
        self.notes = [*self.notes, *notes][:MAX_NOTES]

    def release_source(self) -> None:
        """Deletes its source if that has nothing else, which frees the name. Call it as the sole writer."""
        for source in Source.objects.filter(pk=self.source_id or 0):
            source.delete_if_empty()

    def cover(self, file: int, first_day: date, last_day: date, locations: Collection[int]) -> None:
        """Call it as the sole writer, and save the run."""
        self.first_day = min(first_day, self.first_day or first_day)
        self.last_day = max(last_day, self.last_day or last_day)
        self.locations.add(*locations)
        span = self.spans.filter(file=file).first()
        if span is None:
            span = Span(run=self, file=file, first_day=first_day, last_day=last_day)
        span.first_day = min(span.first_day, first_day)
        span.last_day = max(span.last_day, last_day)
        span.locations = sorted({*span.locations, *locations})
        span.save()


class Span(models.Model):
    """From one file's first post to its last. Within it, a day without posts is a zero rather than a gap."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="spans", db_index=False)
    file = models.PositiveIntegerField()
    first_day = models.DateField()
    last_day = models.DateField()
    locations = models.JSONField(default=list, help_text="The ids of those that its posts are from.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "file"], name="span_once")]

    def __str__(self) -> str:
        return f"{self.first_day} to {self.last_day}"


@contextmanager
def recorded(kind: Run.Kind, subject: str, **fields: Any) -> Iterator[Run]:
    """Logs the work inside as a run, with its error if it fails."""
    run = Run.objects.create(kind=kind, subject=printable(subject)[:255], **fields)
    try:
        yield run
    except BaseException as error:
        run.error = describe(error)
        raise
    finally:
        run.finished_at = timezone.now()
        run.save(update_fields=["finished_at", "counts", "error"])
