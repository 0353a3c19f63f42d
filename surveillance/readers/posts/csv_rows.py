"""Posts as rows under a header."""

import csv
from collections import deque
from collections.abc import Iterator
from itertools import islice

from surveillance.errors import Refusal
from surveillance.readers.mapping import ColumnMap, listed
from surveillance.readers.posts.lines import MAX_LINE, fault
from surveillance.readers.posts.mapped import is_header, row_reader
from surveillance.readers.posts.records import Raw
from surveillance.readers.sheets import SEPARATORS, SNIFFED
from surveillance.readers.table import HEADER_ROWS

# A row that goes on for longer has a quote that is never closed.
MAX_ROW_LINES = 500
# As they come out of `lines.decoded`.
UTF_16_MARKS = ("\udcff\udcfe", "\udcfe\udcff")
csv.field_size_limit(MAX_LINE)


def read(lines: Iterator[str], mapping: ColumnMap) -> Iterator[tuple[int, Raw | str]]:
    """Each row's first line number, with its post or what is wrong with it."""
    header_line, separator, header = _find_header(lines, mapping)
    to_post = row_reader(header, mapping)
    width = max(n for n, cell in enumerate(header, 1) if cell.strip())
    for number, cells in _rows(lines, separator, header_line + 1):
        if isinstance(cells, str):
            yield number, cells
            continue
        joined = "".join(cells)
        repeats_header = cells[1:] == header[1:]  # Files may be joined end to end.
        if not joined.strip() or repeats_header or joined.startswith("```"):
            continue
        if problem := fault(joined):
            yield number, problem
        elif len(cells) < width or any(cell.strip() for cell in cells[width:]):
            yield number, f"The row has {len(cells)} cells, but the header has {width}."
        else:
            yield number, to_post(cells)


def _rows(lines: Iterator[str], separator: str, number: int) -> Iterator[tuple[int, list[str] | str]]:
    """A stray quote spoils its own line only. The lines that it would have swallowed are read again."""
    row: list[str] = []
    again: deque[str] = deque()

    def feed() -> Iterator[str]:
        while len(row) < MAX_ROW_LINES and (len(row) < 2 or sum(map(len, row)) < MAX_LINE):
            if (line := again.popleft() if again else next(lines, None)) is None:
                return
            row.append(line)
            yield line

    while True:
        try:
            for cells in csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True):
                yield number, cells
                number += len(row)
                row.clear()
            return
        except csv.Error:
            yield number, _damaged(row[0], separator)
            again.extendleft(reversed(row[1:]))
            number += 1
            row.clear()


def _damaged(line: str, separator: str) -> list[str] | str:
    if line.count('"') % 2 == 0:  # Such as a text that only starts with a quotation.
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return "A quote is not closed." if line.endswith("\n") else "The file is cut off in this row."


def _find_header(lines: Iterator[str], mapping: ColumnMap) -> tuple[int, str, list[str]]:
    for number, line in enumerate(islice(lines, HEADER_ROWS), 1):
        if number == 1 and line.startswith(UTF_16_MARKS):
            raise Refusal("The file is in UTF-16. Save it as UTF-8.")
        for separator in SEPARATORS:
            cells = next(csv.reader([line[:SNIFFED]], delimiter=separator, skipinitialspace=True), [])
            if is_header(cells, mapping):
                return number, separator, cells
    if mapping:
        raise Refusal(f"No posts were found under a header with {listed(mapping.headings)}.")
    raise Refusal("No posts were found. Use JSON Lines or CSV, in UTF-8, with id, created_at and text.")
