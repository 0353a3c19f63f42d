import numpy as np
from django.db import models
from numpy.typing import NDArray

from surveillance.arrays import Floats, Ints
from surveillance.models.regions import Location, Region
from surveillance.models.sources import Source

PAIR = np.dtype([("marker", "<u4"), ("posts", "<u4")])


def pack_counts(markers: Ints, posts: Ints) -> bytes:
    """Pairs of marker id and count. Counts of one marker are added up, and zeros left out."""
    sums = np.bincount(markers, posts)
    present = (sums != 0).nonzero()[0]
    pairs = np.empty(len(present), PAIR)
    pairs["marker"], pairs["posts"] = present, sums[present]
    return pairs.tobytes()


def unpack_counts(packed: bytes | memoryview) -> NDArray[np.void]:
    return np.frombuffer(packed, PAIR)


def pack_values(values: Floats) -> bytes:
    return values.astype("<f8").tobytes()


def unpack_values(packed: bytes | memoryview, terms: int) -> Floats:
    """Terms that were added after the row was stored are missing in it."""
    values = np.full(terms, np.nan)
    stored = np.frombuffer(packed, "<f8")[:terms]
    values[: len(stored)] = stored
    return values


class DailyCount(models.Model):
    """How many of a source's posts, at one location on one day, hold each marker."""

    source = models.ForeignKey(Source, models.PROTECT, db_index=False)
    location = models.ForeignKey(Location, models.PROTECT, db_index=False)
    day = models.DateField()
    posts = models.PositiveIntegerField()
    with_text = models.PositiveIntegerField(help_text="A recount needs the text of every post.")
    language = models.CharField(max_length=3)
    last_marker = models.BigIntegerField(help_text="Later markers are missing here, not zero.")
    markers = models.BinaryField()
    classifier = models.CharField(
        max_length=40, blank=True, help_text="Its version. Empty for none, or for a mix."
    )
    classes = models.BinaryField(help_text="The posts in each of CLASSES.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source", "day", "location"], name="daily_count_once")]
        indexes = [
            models.Index(fields=["language", "last_marker", "classifier"]),
            models.Index(fields=["location", "day", "source", "posts"]),
        ]

    def __str__(self) -> str:
        return f"{self.posts} posts on {self.day}"


class SignalRow(models.Model):
    """A row of a count table, or the total of a filtered source."""

    source = models.ForeignKey(Source, models.PROTECT, db_index=False)
    region = models.ForeignKey(Region, models.PROTECT)
    day = models.DateField(help_text="The first day, in a weekly table.")
    total = models.FloatField(null=True)
    values = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source", "region", "day"], name="signal_row_once")]

    def __str__(self) -> str:
        return f"Row of {self.day}"
