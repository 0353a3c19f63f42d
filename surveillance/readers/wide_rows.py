"""The cells of a very wide row, left as one text until they are asked for one by one.

A count table has millions. Making a string of each would take longer than all the rest of its import.
"""

import csv
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

# The cells at either end are quick to get, as that is where a date or a total stands.
AT_EACH_END = 4
MIN_CELLS = 200


class WideCells(Sequence[str]):
    def __init__(self, first: list[str], rest: str, separator: str) -> None:
        self.first = first
        self.rest = rest
        self.separator = separator
        self._length = len(first) + rest.count(separator) + 1

    @cached_property
    def _all(self) -> list[str]:
        return list(self)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[str]:
        yield from self.first
        yield from self.rest.split(self.separator)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return list(self)[index] if range(len(self))[index] else []
        position = range(len(self))[index]
        if position < len(self.first):
            return self.first[position]
        if position >= len(self) - AT_EACH_END:
            return self.rest.rsplit(self.separator, AT_EACH_END)[position - len(self)]
        return self._all[position]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Sequence) or len(self) != len(other):
            return False
        return all(mine == theirs for mine, theirs in zip(self, other, strict=True))


def wide_rows(lines: list[str], separator: str) -> dict[int, WideCells]:
    """By the numbers of their lines. The other lines are left to a CSV reader."""
    wide = {
        n: line
        for n, line in enumerate(lines, 1)
        if len(line) > MIN_CELLS and line.count(separator) > MIN_CELLS
    }
    if not wide or any(line.count('"') % 2 for line in lines):  # A line may then lie inside a quoted cell.
        return {}
    return {n: cells for n, line in wide.items() if (cells := _wide_cells(line, separator))}


def _wide_cells(line: str, separator: str) -> WideCells | None:
    """None unless all but the line's first cells are bare: without quotes, or spaces to strip."""
    start = line.split(separator, AT_EACH_END)
    rest = start.pop().removesuffix("\n")
    unseparated = rest.replace(separator, "")
    is_bare = unseparated.isascii() and unseparated.isprintable() and " " not in rest and '"' not in rest
    if not is_bare or sum(map(len, start)) > csv.field_size_limit():
        return None
    first = next(csv.reader([separator.join(start)], delimiter=separator, skipinitialspace=True))
    return WideCells([cell.strip() for cell in first], rest, separator)


def joined(cells: Sequence[str], between: str) -> str:
    if isinstance(cells, WideCells):
        return between.join([*cells.first, cells.rest.replace(cells.separator, between)])
    return between.join(cells)
