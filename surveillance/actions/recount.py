"""Counts stored posts again, after a new marker or a new classifier."""

from collections.abc import Iterator
from datetime import date
from itertools import islice

import polars as pl
from django.db.models import F, Max, QuerySet, Sum

from surveillance.actions.tally import empty_cell, save_cells, tally
from surveillance.models import DailyCount, Marker, Post
from surveillance.models.classifiers import classifier_version
from surveillance.models.markers import MarkerSet
from surveillance.models.site import sole_writer

BATCH_POSTS = 100_000
BATCH_DAYS = 200


def recount(locations: list[int] | None = None) -> int:
    """Brings counts up to date, where all their posts are stored. Returns the posts read."""
    cells = DailyCount.objects.filter(with_text=F("posts"))
    if locations is not None:
        cells = cells.filter(location__in=locations)
    posts = 0
    for language, last in Marker.objects.order_by().values_list("language").annotate(Max("pk")):
        stale = cells.filter(location__region__language=language).exclude(
            language=language, last_marker__gte=last, classifier=classifier_version(language)
        )
        for source, days in _batches(stale):
            posts += _recount(stale.filter(source=source, day__in=days), Marker.objects.current(language))
    return posts


def _batches(cells: QuerySet[DailyCount]) -> Iterator[tuple[int, list[date]]]:
    sizes = list(cells.order_by("source", "day").values_list("source", "day").annotate(Sum("posts")))
    days, size = [], 0
    for n, (source, day, posts) in enumerate(sizes, 1):
        days.append(day)
        size += posts
        if size >= BATCH_POSTS or len(days) == BATCH_DAYS or n == len(sizes) or sizes[n][0] != source:
            yield source, days
            days, size = [], 0


def _recount(stale: QuerySet[DailyCount], markers: MarkerSet) -> int:
    # Another worker may have done these meanwhile.
    keys = list(stale.values_list("source", "location", "day"))
    if not keys:
        return 0
    fresh = {key[1:]: empty_cell(*key, markers.language, markers.last) for key in keys}
    sources, locations, days = map(set, zip(*keys, strict=True))
    posts = Post.objects.filter(day__in=days, source__in=sources, location__in=locations)
    rows = posts.values_list("location", "day", "text").iterator(10_000)
    while chunk := list(islice(rows, BATCH_POSTS)):
        for part in tally(pl.DataFrame(chunk, ["location_id", "day", "text"], orient="row"), markers):
            if cell := fresh.get((part.location, part.day)):
                part.add_to(cell)
    with sole_writer():
        # A cell that gained or lost posts while they were being read waits for the next recount.
        sizes = {
            (location, day): size for location, day, size in stale.values_list("location", "day", "posts")
        }
        done = [cell for key, cell in fresh.items() if sizes.get(key) == cell.posts]
        save_cells(done)
    return sum(cell.posts for cell in done)
