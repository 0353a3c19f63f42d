"""Posts into daily counts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from operator import attrgetter

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from surveillance.actions.classifiers.loading import load_classifier
from surveillance.arrays import Floats, Ints
from surveillance.models import DailyCount, Source
from surveillance.models.bulk import insert_rows
from surveillance.models.classifiers import classifier_version
from surveillance.models.counts import pack_counts, pack_values, unpack_counts, unpack_values
from surveillance.models.markers import MarkerSet
from surveillance.post_classes import CLASSES
from surveillance.text.counting import find_markers
from surveillance.text.tokens import stem_texts


@dataclass(frozen=True)
class CellCounts:
    """What some posts of one location and day add to its counts."""

    location: int
    day: date
    posts: int
    with_text: int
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
        cell.with_text += self.with_text
        # Across a change of language nothing is comparable, until a recount.
        cell.last_marker = min(cell.last_marker, self.last_marker) if cell.language == self.language else 0
        cell.markers = pack_counts(
            np.concatenate([pairs["marker"], self.markers]), np.concatenate([pairs["posts"], self.counts])
        )

    def take_from(self, cell: DailyCount) -> None:
        """What cannot be taken out exactly becomes missing, until a recount."""
        pairs = unpack_counts(cell.markers)
        exact = self.with_text == self.posts
        cell.posts -= self.posts
        cell.with_text -= self.with_text
        cell.classes = pack_values(unpack_values(cell.classes, len(CLASSES)) - self.classes)
        if not exact or cell.classifier != self.classifier:
            cell.classifier = ""
        is_comparable = exact and cell.language == self.language
        cell.last_marker = min(cell.last_marker, self.last_marker) if is_comparable else 0
        markers = np.r_[pairs["marker"], self.markers]
        counted = markers <= cell.last_marker
        cell.markers = pack_counts(markers[counted], np.r_[pairs["posts"], -self.counts][counted])


class Counted:
    """The markers and classes of each post in one language. This is the slow step, and takes no lock."""

    def __init__(self, posts: pl.DataFrame, markers: MarkerSet, *, classify: bool = True) -> None:
        """`posts` has location_id, day, text and keeps_text."""
        self.posts = posts
        self.markers = markers
        self.version = classifier_version(markers.language) if classify else ""
        stemmed = stem_texts(posts["text"], markers.language)
        self.found = find_markers(posts["text"], stemmed, markers.language, markers.stems)
        classifier = load_classifier(self.version)
        self.classes = csr_array(
            classifier.classes(posts["text"], stemmed) if classifier else (len(posts), len(CLASSES))
        )

    def by_cell(self, chosen: pl.Expr | None = None) -> Iterator[CellCounts]:
        posts = self.posts.with_row_index("row")
        posts = posts if chosen is None else posts.filter(chosen)
        cells = posts.group_by("location_id", "day").agg("row", pl.len(), pl.sum("keeps_text"))
        rows = cells["row"].explode().drop_nulls().to_numpy()
        starts = np.r_[0, np.cumsum(cells["len"].to_numpy(), dtype=np.int64)]
        # [cells, posts], with a one where a post is in a cell.
        members = csr_array((np.ones(len(rows), np.int64), rows, starts), shape=(len(cells), len(self.posts)))
        sums = members @ self.found
        classes = (members @ self.classes).toarray()
        ids = np.array(self.markers.ids, np.int64)
        sizes = cells.select("location_id", "day", "len", "keeps_text").iter_rows()
        for n, (location, day, size, with_text) in enumerate(sizes):
            row = slice(sums.indptr[n], sums.indptr[n + 1])
            yield CellCounts(
                location=location,
                day=day,
                posts=size,
                with_text=with_text,
                language=self.markers.language,
                last_marker=self.markers.last,
                markers=ids[sums.indices[row]],
                counts=sums.data[row],
                classifier=self.version,
                classes=classes[n],
            )


def stored_frame(rows: Sequence[tuple[int, date, str | None]]) -> pl.DataFrame:
    """Stored posts, by location, day and text, as Counted takes them."""
    posts = pl.DataFrame(rows, {"location_id": pl.Int64, "day": pl.Date, "text": pl.String}, orient="row")
    return posts.with_columns(pl.col("text").fill_null(""), keeps_text=pl.col("text").is_not_null())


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
    """Posts that are not in order of time touch thousands of cells a batch, too many for the ORM."""
    columns = (
        "source_id",
        "location_id",
        "posts",
        "with_text",
        "language",
        "last_marker",
        "markers",
        "classifier",
        "classes",
    )
    rows = [(cell.day.isoformat(), *attrgetter(*columns)(cell)) for cell in cells]
    insert_rows(DailyCount._meta.db_table, ("day", *columns), rows, key=3)


def stored_cells(source_id: int, cell_counts: list[CellCounts]) -> dict[tuple[int, date], DailyCount]:
    days = {part.day for part in cell_counts}
    locations = {part.location for part in cell_counts}
    stored = DailyCount.objects.filter(source=source_id, day__in=days, location__in=locations)
    return {(cell.location_id, cell.day): cell for cell in stored}


def add_counts(source: Source, cell_counts: list[CellCounts]) -> None:
    """Call it as the sole writer, in the transaction that stores the posts."""
    if not cell_counts:
        return
    existing = stored_cells(source.pk, cell_counts)
    cells = []
    for part in cell_counts:
        cell = existing.get((part.location, part.day))
        if cell is None:
            cell = empty_cell(source.pk, part.location, part.day, part.language, part.last_marker)
        part.add_to(cell)
        cells.append(cell)
    save_cells(cells)
