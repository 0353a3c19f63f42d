from collections.abc import Iterable
from typing import NamedTuple

from django.db import models

from surveillance.models.regions import validate_language
from surveillance.models.sources import Source

MAX_STEM = 80


class MarkerSet(NamedTuple):
    """A language's markers at one moment, oldest first."""

    language: str
    ids: list[int]
    stems: list[str]

    @property
    def last(self) -> int:
        return self.ids[-1] if self.ids else 0


class MarkerManager(models.Manager["Marker"]):
    def current(self, language: str) -> MarkerSet:
        rows = list(self.filter(language=language).order_by("pk").values_list("pk", "stem"))
        return MarkerSet(language, [pk for pk, _ in rows], [stem for _, stem in rows])

    def add_new(self, stems: Iterable[str], language: str, origin: "Marker.Origin") -> list[str]:
        """Call it as the sole writer, so that no marker appears below an id that was already seen."""
        known = set(self.current(language).stems)
        new = sorted(stem for stem in set(stems) - known if len(stem) <= MAX_STEM)
        self.bulk_create(Marker(stem=stem, language=language, origin=origin) for stem in new)
        return new


class Marker(models.Model):
    """A candidate stem, or a phrase of stems. Ids only grow, so one id names a whole set: all up to it."""

    class Origin(models.TextChoices):
        BUILT_IN = "built-in"
        ADDED = "added"
        FOUND = "found", "Found in posts"

    stem = models.CharField(max_length=MAX_STEM, help_text="A word or phrase. It is stored as stems.")
    language = models.CharField(max_length=3, default="en", validators=[validate_language])
    origin = models.CharField(max_length=10, choices=Origin, default=Origin.ADDED)
    excluded = models.BooleanField(default=False, help_text="Still counted, but no model uses it.")

    objects = MarkerManager()

    class Meta:
        ordering = ["language", "stem"]
        constraints = [models.UniqueConstraint(fields=["language", "stem"], name="marker_once")]

    def __str__(self) -> str:
        return self.stem


class Finding(models.Model):
    """The posts in which a marker was found. No model may use that knowledge on those days, or before."""

    marker = models.ForeignKey(Marker, models.CASCADE)
    source = models.ForeignKey(Source, models.CASCADE)
    first_day = models.DateField()
    last_day = models.DateField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["marker", "source", "first_day"], name="finding_once")]

    def __str__(self) -> str:
        return f"{self.marker}, {self.first_day:%B %Y}"
