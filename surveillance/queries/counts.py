"""Stored counts, as the signals that models read."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np
from django.db.models import Exists, OuterRef, QuerySet

from surveillance.arrays import Floats, Ints
from surveillance.models.classifiers import classifier_version
from surveillance.models.counts import DailyCount, SignalRow, unpack_counts, unpack_values
from surveillance.models.markers import Finding, Marker
from surveillance.models.regions import Location, Region
from surveillance.models.sources import Source
from surveillance.nowcast.signals import Signal
from surveillance.queries.class_counts import ClassCounts
from surveillance.queries.coverage import covered_days, down_days, unfinished_days
from surveillance.weeks import week_end


def pooled_locations(regions: Sequence[Region]) -> list[int]:
    """Those whose posts count for the regions. A part that is held back counts for no whole."""
    ids = [region.pk for region in regions]
    locations = Location.objects.pooled_by(regions)
    held_parts = Region.objects.filter(pk__in=Region.objects.within(ids), hold__isnull=False)
    if hidden := list(held_parts.exclude(pk__in=ids)):
        return sorted(set(locations) - set(Location.objects.pooled_by(hidden)))
    return locations


def sources_of(regions: Sequence[Region]) -> QuerySet[Source]:
    counts = DailyCount.objects.filter(source=OuterRef("pk"), location__in=pooled_locations(regions))
    tables = SignalRow.objects.filter(
        source=OuterRef("pk"), source__kind=Source.Kind.TABLE, region__in=regions
    )
    return Source.objects.filter(Exists(counts) | Exists(tables))


def load_signal(regions: Sequence[Region], source: Source) -> Signal:
    """The counts that a model can use: of whole days and, where a source has totals, of days with one."""
    signal = load_counts(regions, source)
    signal = signal.only(~unfinished_days(regions, source, signal.days))
    return signal if signal.totals is None else signal.only(signal.totals > 0)


def load_counts(regions: Sequence[Region], source: Source) -> Signal:
    """One source over the regions' pooled posts. Days that it did not cover are left out."""
    if source.kind == Source.Kind.TABLE:
        return _table(regions[0], source)
    locations = pooled_locations(regions)
    signal = _pooled_posts(locations, source, regions[0].language)
    if source.kind == Source.Kind.FILTERED:
        signal = _with_quiet_days(signal, covered_days(locations, source))
        signal = replace(signal, totals=_imported_totals(regions, source, signal.days))
    return signal.only(~down_days(source, signal.days))


def _with_quiet_days(signal: Signal, covered: Ints) -> Signal:
    """On a covered day without posts, every marker and class is zero."""
    days = np.union1d(signal.days, covered)
    rows = np.searchsorted(days, signal.days)

    def among_zeros(values: Floats) -> Floats:
        spread = np.zeros((len(days), values.shape[1]))
        spread[rows] = values
        return spread

    return replace(
        signal,
        days=days,
        counts=among_zeros(signal.counts),
        totals=None,
        classes=None if signal.classes is None else among_zeros(signal.classes),
        verdicts=None if signal.verdicts is None else among_zeros(signal.verdicts),
    )


def _table(region: Region, source: Source) -> Signal:
    stored = SignalRow.objects.filter(source=source, region=region)
    rows = list(stored.order_by("day").values_list("day", "total", "values"))
    days = [day for day, *_ in rows]
    if source.weekly:
        # In the week in which it ends, so that no row brings news from after that week.
        days = [week_end(region.week_system.start_of(week_end(day))) for day in days]
    counts = np.array([unpack_values(values, len(source.terms)) for *_, values in rows])
    counts = counts.reshape(len(rows), len(source.terms))
    # A source's terms may differ by region.
    used = sorted(np.flatnonzero(~np.isnan(counts).all(0)), key=source.terms.__getitem__)
    filled = ~np.isnan(counts).all(1)
    has_totals = stored.filter(total__isnull=False).exists()
    return Signal(
        source.name,
        tuple(source.terms[n] for n in used),
        np.array([day.toordinal() for day in days], np.int64)[filled],
        counts[filled][:, used],
        np.array([total for _, total, _ in rows], float)[filled] if has_totals else None,
        weekly=bool(source.weekly),
    )


def _pooled_posts(locations: list[int], source: Source, language: str) -> Signal:
    markers = list(
        Marker.objects.filter(language=language, excluded=False).order_by("pk").values_list("pk", "stem")
    )
    ids = np.array([pk for pk, _ in markers], np.int64)
    cells = DailyCount.objects.filter(source=source, location__in=locations, language=language)
    rows = (
        cells.order_by("day")
        .values_list("day", "posts", "last_marker", "markers", "classifier", "classes")
        .iterator()
    )
    days = []
    totals = []
    counts = []
    by_classifier = ClassCounts()
    for day, group in groupby(rows, key=lambda row: row[0]):
        _, posts, last_markers, packed, versions, packed_classes = zip(*group, strict=True)
        pairs = unpack_counts(b"".join(packed))
        sums = np.bincount(pairs["marker"], weights=pairs["posts"], minlength=ids.max(initial=0) + 1)[ids]
        days.append(day.toordinal())
        totals.append(sum(posts))
        by_classifier.add_day(versions, packed_classes)
        is_counted = ids <= min(last_markers)  # In every cell of the day.
        counts.append(np.where(is_counted, sums, np.nan))
    verdicts, classes = by_classifier.plain_and_corrected()
    is_classified = classifier_version(language) or np.isfinite(verdicts).any()
    return Signal(
        source.name,
        tuple(stem for _, stem in markers),
        np.array(days, np.int64),
        np.array(counts).reshape(len(days), len(ids)),
        np.array(totals, float),
        findings=_findings(ids, language),
        classes=classes if is_classified else None,
        verdicts=verdicts if is_classified else None,
    )


def _findings(ids: Ints, language: str) -> Ints:
    column = {pk: n for n, pk in enumerate(ids.tolist())}
    found = Finding.objects.filter(marker__language=language, marker__origin=Marker.Origin.FOUND)
    rows = [
        (column[marker], first.toordinal(), last.toordinal())
        for marker, first, last in found.values_list("marker", "first_day", "last_day")
        if marker in column
    ]
    return np.array(rows, np.int64).reshape(-1, 3)


def _imported_totals(regions: Sequence[Region], source: Source, days: Ints) -> Floats | None:
    """The regions' totals added up, NaN on days that lack one. None unless every region has totals."""
    totals = np.zeros(len(days))
    for region in regions:
        rows = SignalRow.objects.filter(source=source, region=region).values_list("day", "total")
        by_day = {day.toordinal(): total for day, total in rows}
        if not by_day:
            return None
        totals += np.array([by_day.get(day) for day in days.tolist()], float)
    return totals
