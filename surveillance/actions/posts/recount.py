"""Counts stored posts again, after a new marker or a new classifier."""

from collections.abc import Callable, Iterator
from datetime import date
from itertools import groupby, islice
from operator import itemgetter
from typing import NamedTuple

from django.db.models import F, Max, QuerySet, Sum

from surveillance.actions.operations.parallel import in_parallel
from surveillance.models import DailyCount, Marker, Post
from surveillance.models.classifiers import classifier_version
from surveillance.models.site import sole_writer

BATCH_POSTS = 25_000
BATCH_DAYS = 200
POSTS_A_SECOND = 100_000


class Stretch(NamedTuple):
    """Days that one process recounts. Its fields are plain, so that it can be a task's arguments."""

    language: str
    source: int
    first_day: int
    last_day: int
    posts: int


def recount(
    locations: list[int] | None = None,
    processes: int = 1,
    progress: Callable[[int, int], None] = lambda *_: None,
) -> int:
    """Brings counts up to date, where all their posts are stored. Returns the posts read."""
    stretches = list(stale_stretches(locations))
    total = sum(stretch.posts for stretch in stretches)
    done = 0
    for posts in in_parallel(recount_stretch, stretches, processes, weight=_seconds):
        done += posts
        progress(done, total)
    return done


def _seconds(stretch: Stretch) -> float:
    return stretch.posts / POSTS_A_SECOND


def _stale(language: str) -> QuerySet[DailyCount]:
    last = Marker.objects.filter(language=language).aggregate(last=Max("pk", default=0))["last"]
    cells = DailyCount.objects.filter(with_text=F("posts"), location__region__language=language)
    return cells.exclude(language=language, last_marker__gte=last, classifier=classifier_version(language))


def stale_stretches(locations: list[int] | None = None) -> Iterator[Stretch]:
    for language in Marker.objects.order_by().values_list("language", flat=True).distinct():
        cells = _stale(language) if locations is None else _stale(language).filter(location__in=locations)
        sizes = cells.order_by("source", "day").values_list("source", "day").annotate(Sum("posts"))
        for source, rows in groupby(sizes, key=itemgetter(0)):
            yield from _stretches(language, source, {day: posts for _, day, posts in rows})


def _stretches(language: str, source: int, posts_by_day: dict[date, int]) -> Iterator[Stretch]:
    last_day = max(posts_by_day)
    days = []
    size = 0
    for day, posts in posts_by_day.items():
        days.append(day.toordinal())
        size += posts
        if size >= BATCH_POSTS or len(days) == BATCH_DAYS or day == last_day:
            yield Stretch(language=language, source=source, first_day=days[0], last_day=days[-1], posts=size)
            days = []
            size = 0


def recount_stretch(stretch: Stretch) -> int:
    # Imported here, so that a refresh with nothing to recount never loads Polars or a classifier.
    from surveillance.actions.posts.daily_counts import Counted, empty_cell, save_cells, stored_frame

    period = date.fromordinal(stretch.first_day), date.fromordinal(stretch.last_day)
    stale = _stale(stretch.language).filter(source=stretch.source, day__range=period)
    # Another worker may have done these meanwhile.
    if not (cells := list(stale.defer("markers"))):
        return 0
    markers = Marker.objects.current(stretch.language)
    fresh = {
        (cell.location_id, cell.day): empty_cell(
            stretch.source, cell.location_id, cell.day, markers.language, markers.last
        )
        for cell in cells
    }
    classify = {cell.classifier for cell in cells} != {classifier_version(stretch.language)}
    locations = {cell.location_id for cell in cells}
    days = {cell.day for cell in cells}
    posts = Post.objects.filter(day__in=days, source=stretch.source, location__in=locations)
    rows = posts.values_list("location", "day", "text").iterator(10_000)
    while chunk := list(islice(rows, BATCH_POSTS)):
        for part in Counted(stored_frame(chunk), markers, classify=classify).by_cell():
            if cell := fresh.get((part.location, part.day)):
                part.add_to(cell)
    with sole_writer():
        done = []
        for stored in stale.defer("markers"):
            cell = fresh.get((stored.location_id, stored.day))
            # A cell that gained or lost posts while they were being read waits for the next recount.
            if cell and cell.with_text == cell.posts == stored.posts:
                if not classify:
                    cell.classifier = stored.classifier
                    cell.classes = stored.classes
                done.append(cell)
        save_cells(done)
    return sum(cell.posts for cell in done)
