"""Posts into daily counts."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from surveillance.actions.classifiers import load_classifier
from surveillance.arrays import Floats, Ints
from surveillance.models import DailyCount, Location, PendingChange, Source
from surveillance.models.classifiers import classifier_version
from surveillance.models.counts import pack_counts, pack_values, unpack_counts, unpack_values
from surveillance.models.markers import MarkerSet
from surveillance.post_classes import CLASSES
from surveillance.text.counting import presence, sum_by_group
from surveillance.text.tokens import stem_texts


@dataclass(frozen=True)
class Tally:
    """What some posts of one location and day add to its counts."""

    location: int
    day: date
    posts: int
    language: str
    last_marker: int
    markers: Ints
    counts: Ints
    classifier: str
    classes: Floats

    def add_to(self, cell: DailyCount) -> None:
        pairs = unpack_counts(cell.markers)
        earlier = unpack_values(cell.classes, len(CLASSES)) if cell.posts else 0
        cell.classes = pack_values(earlier + self.classes)
        cell.classifier = self.classifier if not cell.posts or cell.classifier == self.classifier else ""
        cell.posts += self.posts
        cell.with_text += self.posts
        # Across a change of language nothing is comparable, until a recount.
        cell.last_marker = min(cell.last_marker, self.last_marker) if cell.language == self.language else 0
        cell.markers = pack_counts(np.r_[pairs["marker"], self.markers], np.r_[pairs["posts"], self.counts])


def tally(posts: pl.DataFrame, markers: MarkerSet) -> Iterator[Tally]:
    """`posts` has location_id, day and text."""
    cells = posts.group_by("location_id", "day").len().with_row_index("cell")
    cell_of = posts.select("location_id", "day").join(cells, on=["location_id", "day"], maintain_order="left")
    found = presence(stem_texts(posts["text"], markers.language), markers.stems)
    groups, version = cell_of["cell"].to_numpy().astype(np.int64), classifier_version(markers.language)
    sums, classes = sum_by_group(found, groups, len(cells)), np.zeros((len(cells), len(CLASSES)))
    if classifier := load_classifier(version):
        classes += sum_by_group(csr_array(classifier.classes(posts["text"])), groups, len(cells)).toarray()
    ids = np.array(markers.ids, np.int64)
    for n, location, day, size in cells.iter_rows():
        row = slice(sums.indptr[n], sums.indptr[n + 1])
        counted = markers.language, markers.last, ids[sums.indices[row]], sums.data[row]
        yield Tally(location, day, size, *counted, version, classes[n])


def empty_cell(source_id: int, location: int, day: date, language: str, last_marker: int) -> DailyCount:
    return DailyCount(
        source_id=source_id,
        location_id=location,
        day=day,
        posts=0,
        with_text=0,
        language=language,
        last_marker=last_marker,
        markers=b"",
    )


def save_cells(cells: list[DailyCount]) -> None:
    for cell in cells:
        cell.pk = None  # Matched by source, day and location instead.
    DailyCount.objects.bulk_create(
        cells,
        update_conflicts=True,
        unique_fields=["source", "day", "location"],
        update_fields=["posts", "with_text", "language", "last_marker", "markers", "classifier", "classes"],
    )


def add_tallies(source: Source, tallies: list[Tally]) -> None:
    """Call it as the sole writer, in the transaction that stores the posts."""
    if not tallies:
        return
    days, locations = {part.day for part in tallies}, {part.location for part in tallies}
    stored = DailyCount.objects.filter(source=source, day__in=days, location__in=locations)
    existing = {(cell.location_id, cell.day): cell for cell in stored}
    cells = []
    for part in tallies:
        key = part.location, part.day
        cells.append(existing.get(key) or empty_cell(source.pk, *key, part.language, part.last_marker))
        part.add_to(cells[-1])
    save_cells(cells)
    PendingChange.objects.note(Location.objects.regions_of(locations), min(days))
