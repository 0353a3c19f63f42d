"""The start of an archive, which is enough for a preview and to say which column is what."""

import csv
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from surveillance.errors import Refusal
from surveillance.readers.glimpses import COLUMNS_SHOWN, Glimpse, glimpses
from surveillance.readers.mapping import ColumnMap
from surveillance.readers.posts.batch import Batch, check, records_of
from surveillance.readers.posts.json_lines import loads, records_in
from surveillance.readers.posts.lines import blocks, decoded
from surveillance.readers.posts.mapped import flattened
from surveillance.readers.posts.parts import Problem, cut, recognised
from surveillance.readers.posts.records import LEFT_OUT
from surveillance.readers.posts.twin_files import rejoined
from surveillance.readers.posts.unpacking import File, unpack_all
from surveillance.readers.sheets import find_separator
from surveillance.readers.table import Row, Sheet

MAX_BYTES = 1024**2
MAX_FILES = 20
MAX_RECORDS = 200


class Start(NamedTuple):
    """Whole lines of a file."""

    name: str
    is_json: bool
    content: bytes


class Sample(NamedTuple):
    batch: Batch
    faults: list[str]


class Opening:
    def __init__(self, files: Iterable[File]) -> None:
        self.starts: list[Start] = []
        self.problems: list[str] = []
        room = MAX_BYTES
        for name, chunks in islice(rejoined(unpack_all(files)), MAX_FILES):
            is_json = False
            content = b""
            try:
                is_json, source = recognised(blocks(chunks))
                while len(content) < room and (block := next(source, None)):
                    content += block
            except Refusal as refusal:
                self.problems.append(f"{name}: {refusal}")
            if content:
                self.starts.append(Start(name, is_json, content))
            room -= len(content)
            if room <= 0:
                break
        lines = sum(start.content.count(b"\n") for start in self.starts)
        self.is_whole = room > 0 and len(self.starts) < MAX_FILES and lines <= MAX_RECORDS

    def sample(self, mapping: ColumnMap) -> Sample:
        """The first records, as the import would read them."""
        problems: list[Problem] = []
        files = [(start.name, iter([start.content])) for start in self.starts]
        parts = list(cut(files, problems.append, MAX_RECORDS, mapping))
        records = (record for part in parts for record in records_of(part, mapping) if record[1] != LEFT_OUT)
        batch = check(islice(records, MAX_RECORDS), day_first=parts[0].day_first if parts else None)
        return Sample(
            batch=batch,
            faults=[
                *self.problems,
                *(f"{problem.file}: {problem.cause}" for problem in problems),
                *(f"Line {line}: {cause}" for line, cause in batch.bad),
            ],
        )

    def glimpse(self) -> Glimpse | None:
        """Of the largest file, as a README may lie beside it."""
        for start in sorted(self.starts, key=lambda start: -len(start.content)):
            table = (_objects if start.is_json else _rows)(start.content)
            sheet = Sheet("", [Row(line, cells) for line, cells in enumerate(table) if any(cells)])
            for glimpse in glimpses([sheet]):
                return glimpse
        return None


def _rows(content: bytes) -> Iterator[list[str]]:
    lines = decoded(content).encode(errors="replace").decode().splitlines(keepends=True)
    reader = csv.reader(lines, delimiter=find_separator(lines), skipinitialspace=True)
    with suppress(csv.Error):
        for cells in islice(reader, MAX_RECORDS):
            yield [cell.strip() for cell in cells]


def _objects(content: bytes) -> Iterator[list[str]]:
    """The first one's keys are the header, so that the next file is known by them."""
    records = list(islice(_flat_objects(content), MAX_RECORDS))
    keys = list(records[0])[:COLUMNS_SHOWN] if records else []
    yield keys
    for record in records:
        yield ["" if record.get(key) is None else str(record[key]) for key in keys]


def _flat_objects(content: bytes) -> Iterator[dict[str, Any]]:
    for line in content.splitlines():
        with suppress(Refusal):
            yield from (
                flattened(record) for record in records_in(loads(line)) if isinstance(record, dict) and record
            )
