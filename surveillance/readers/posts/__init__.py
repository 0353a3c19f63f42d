"""Files of posts, read as a stream of batches."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import IO

import polars as pl

from surveillance.errors import Refusal
from surveillance.readers.dates import is_day_first
from surveillance.readers.posts import csv_rows, json_lines
from surveillance.readers.posts.lines import text_lines
from surveillance.readers.posts.records import Clean, Raw, clean, is_repost
from surveillance.readers.table import HEADER_ROWS

BATCH_POSTS = 50_000
BATCH_CHARACTERS = 16_000_000
SCHEMA = {
    "identity": pl.String,
    "seconds": pl.Float64,
    "day_only": pl.Boolean,
    "text": pl.String,
    "lat": pl.Float64,
    "lon": pl.Float64,
    "place": pl.String,
    "profile": pl.String,
}

Numbered = tuple[int, Raw | str]


@dataclass
class Batch:
    posts: list[Clean] = field(default_factory=list)
    reposts: int = 0
    bad: list[tuple[int, str]] = field(default_factory=list)  # Line numbers and causes.

    def frame(self) -> pl.DataFrame:
        columns = zip(*self.posts, strict=True) if self.posts else [()] * len(SCHEMA)
        return pl.DataFrame(dict(zip(SCHEMA, columns, strict=True)), schema=SCHEMA)


def read_posts(stream: IO[bytes]) -> Iterator[Batch]:
    lines = text_lines(stream)
    top = list(islice(lines, 2))
    if not "".join(top).strip():
        top += islice(lines, HEADER_ROWS)
    start = "".join(line[:100] for line in top).lstrip()
    if not start:
        raise Refusal("The file is empty.")
    if start.startswith("["):
        raise Refusal("The file is one JSON array. Write one object per line (JSON Lines).")
    is_json = any(line.lstrip().startswith("{") for line in top)
    return batches((json_lines.read if is_json else csv_rows.read)(chain(top, lines)))


def batches(records: Iterable[Numbered]) -> Iterator[Batch]:
    day_first = None
    latest = time.time() + 86_400  # Clocks and time zones differ.
    for chunk in _chunks(records):
        if day_first is None:
            times = (raw.created_at for _, raw in chunk if isinstance(raw, Raw))
            day_first = is_day_first(cell for cell in times if isinstance(cell, str))
        batch = Batch()
        for number, raw in chunk:
            try:
                if isinstance(raw, str):
                    batch.bad.append((number, raw))
                elif is_repost(raw):
                    batch.reposts += 1
                else:
                    batch.posts.append(clean(raw, day_first, latest))
            except Refusal as refusal:
                batch.bad.append((number, str(refusal)))
        yield batch


def _chunks(records: Iterable[Numbered]) -> Iterator[list[Numbered]]:
    chunk, characters = [], 0
    for record in records:
        chunk.append(record)
        if isinstance(raw := record[1], Raw) and isinstance(raw.text, str):
            characters += len(raw.text)
        if len(chunk) == BATCH_POSTS or characters > BATCH_CHARACTERS:
            yield chunk
            chunk, characters = [], 0
    if chunk:
        yield chunk
