"""Posts as rows under a header."""

import csv
from collections.abc import Callable, Iterator
from itertools import islice

from surveillance.errors import Refusal
from surveillance.readers.posts.lines import MAX_LINE, fault
from surveillance.readers.posts.records import Raw
from surveillance.readers.sheets import SEPARATORS
from surveillance.readers.table import HEADER_ROWS, simplify

COLUMNS = Raw(
    id=["id"],
    created_at=["createdat"],
    text=["text"],
    lat=["lat", "latitude"],
    lon=["lon", "lng", "longitude"],
    place=["place"],
    user_location=["userlocation"],
    retweet=["retweet"],
)

csv.field_size_limit(MAX_LINE)


def read(lines: Iterator[str]) -> Iterator[tuple[int, Raw | str]]:
    """Each row's first line number, with its post or what is wrong with it."""
    header_line, separator, header = _find_header(lines)
    to_post = _layout([simplify(cell) for cell in header])
    width = max(n for n, cell in enumerate(header, 1) if cell.strip())
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    while True:
        number = header_line + reader.line_num + 1
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            yield number, f"The row is damaged: {error}."
            continue
        joined = "".join(cells)
        if not joined.strip() or cells == header:
            continue
        if problem := fault(joined):
            yield number, problem
        elif len(cells) < width or any(cell.strip() for cell in cells[len(header) :]):
            yield number, f"The row has {len(cells)} cells, but the header has {width}."
        else:
            yield number, to_post(cells)


def _find_header(lines: Iterator[str]) -> tuple[int, str, list[str]]:
    for number, line in enumerate(islice(lines, HEADER_ROWS), 1):
        for separator in SEPARATORS:
            cells = next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True), [])
            names = {simplify(cell) for cell in cells}
            if all(names.intersection(options) for options in COLUMNS[:3]):
                return number, separator, cells
    raise Refusal("No posts were found. Use JSON Lines or CSV, in UTF-8, with id, created_at and text.")


def _layout(names: list[str]) -> Callable[[list[str]], Raw]:
    positions = [next((names.index(name) for name in options if name in names), None) for options in COLUMNS]
    return lambda cells: Raw._make([None if n is None else cells[n] for n in positions])
