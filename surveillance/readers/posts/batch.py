"""One part of a file, as checked posts."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import orjson
import polars as pl

from surveillance.errors import Refusal
from surveillance.readers.mapping import NO_MAPPING, ColumnMap
from surveillance.readers.posts import json_lines
from surveillance.readers.posts.parts import Part
from surveillance.readers.posts.records import LEFT_OUT, Clean, Raw, clean, is_repost
from surveillance.weeks import SECONDS_A_DAY

SCHEMA = {
    "identity": pl.String,
    "seconds": pl.Float64,
    "day_only": pl.Boolean,
    "text": pl.String,
    "lat": pl.Float64,
    "lon": pl.Float64,
    "place": pl.String,
    "profile": pl.String,
    "country": pl.String,
    "community": pl.String,
}
# Twitter escapes these in every format, and most plain files come from there.
ENTITIES = {"&amp;": "&", "&lt;": "<", "&gt;": ">"}

Numbered = tuple[int, Raw | str]


@dataclass
class Batch:
    posts: list[Clean] = field(default_factory=list)
    reposts: int = 0
    left_out: int = 0  # Rows that a mapping does not take, and removed posts.
    bad: list[tuple[int, str]] = field(default_factory=list)  # Line numbers and causes.

    def frame(self) -> pl.DataFrame:
        columns = {name: [post[n] for post in self.posts] for n, name in enumerate(SCHEMA)}
        return pl.DataFrame(columns, schema=SCHEMA).with_columns(pl.col("text").str.replace_many(ENTITIES))


def read_part(part: Part, mapping: ColumnMap = NO_MAPPING) -> Batch:
    return check(records_of(part, mapping), part.day_first)


def records_of(part: Part, mapping: ColumnMap) -> Iterator[Numbered]:
    return json_lines.read(part.content, part.first_line, mapping) if part.is_json else _rows(part.content)


def _rows(content: bytes) -> Iterator[Numbered]:
    for number, row in map(orjson.loads, content.splitlines()):
        yield number, row if isinstance(row, str) else Raw(*row)


def check(records: Iterable[Numbered], day_first: bool | None = None) -> Batch:
    batch = Batch()
    latest = time.time() + SECONDS_A_DAY  # Clocks and time zones differ.
    for number, raw in records:
        try:
            if raw == LEFT_OUT:
                batch.left_out += 1
            elif isinstance(raw, str):
                batch.bad.append((number, raw))
            elif is_repost(raw):
                batch.reposts += 1
            else:
                batch.posts.append(clean(raw, day_first, latest))
        except Refusal as refusal:
            batch.bad.append((number, str(refusal)))
    return batch
