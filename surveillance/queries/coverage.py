"""On which days a source of posts was listening. Missing is never zero."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np
from django.db.models import QuerySet

from surveillance.arrays import Ints, Mask
from surveillance.models.collectors import Collector, Gap
from surveillance.models.regions import Location, Region
from surveillance.models.runs import Run, Span
from surveillance.models.sources import Source

# A day that lacks less than this is as good as whole, since counts are shares of its own total.
TOLERATED = timedelta(hours=1)


def _periods(spans: QuerySet[Span], locations: list[int]) -> set[tuple[date, date]]:
    wanted = set(locations)
    rows = spans.values_list("first_day", "last_day", "locations")
    return {(first, last) for first, last, covered in rows if not wanted.isdisjoint(covered)}


@dataclass
class Listening:
    """Days without a break on which a source was listening, and the locations that it heard from."""

    first_day: int
    last_day: int
    locations: set[int]


def covered_days(locations: list[int], source: Source) -> Ints:
    heard = [stretch for stretch in _listening(source) if not stretch.locations.isdisjoint(locations)]
    days = {day for stretch in heard for day in range(stretch.first_day, stretch.last_day + 1)}
    return np.array(sorted(days), np.int64)


def _listening(source: Source) -> list[Listening]:
    """Files that follow each other count as one file, if they were imported for the same region."""
    spans = Span.objects.filter(run__source=source).order_by("first_day")
    stretches: list[Listening] = []
    latest: dict[int | None, Listening] = {}
    for kind, region, first_day, last_day, heard in spans.values_list(
        "run__kind", "run__region", "first_day", "last_day", "locations"
    ):
        span = Listening(first_day=first_day.toordinal(), last_day=last_day.toordinal(), locations=set(heard))
        before = latest.get(region)
        # A collector says exactly where it searched, while a file shows only where it found something.
        if kind == Run.Kind.POSTS and before and span.first_day <= before.last_day + 1:
            before.last_day = max(before.last_day, span.last_day)
            before.locations |= span.locations
        else:
            stretches.append(span)
            latest[region] = span
    return stretches


def _between(days: Ints, first: date, last: date) -> Mask:
    return (first.toordinal() <= days) & (days <= last.toordinal())


def down_days(source: Source, days: Ints) -> Mask:
    """Those on which its collector had an outage."""
    down = np.zeros(len(days), bool)
    for gap in Gap.objects.filter(collector__source=source).select_related("collector__region"):
        if gap.end - gap.start > TOLERATED:
            first, last = map(gap.collector.day_of, (gap.start + TOLERATED, gap.end - TOLERATED))
            down |= _between(days, min(first, last), max(first, last))
    return down


def unfinished_days(regions: Sequence[Region], source: Source, days: Ints) -> Mask:
    """Those whose posts are only partly in. They would look like a fall in illness."""
    unfinished = np.zeros(len(days), bool)
    if source.kind == Source.Kind.TABLE:
        return unfinished
    if collector := Collector.objects.filter(source=source).select_related("region").first():
        if not (collector.started and collector.reached):
            return ~unfinished
        first = collector.day_of(collector.started - TOLERATED) + timedelta(1)
        return ~_between(days, first, collector.day_of(collector.reached + TOLERATED) - timedelta(1))
    # Part of a sample is a sample too.
    if source.kind == Source.Kind.FILTERED:
        spans = Span.objects.filter(
            run__source=source, run__status__in=[Run.Status.IMPORTING, Run.Status.UNDOING]
        )
        for first, last in _periods(spans, Location.objects.pooled_by(regions)):
            unfinished |= _between(days, first, last)
    return unfinished
