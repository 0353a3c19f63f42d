"""Rows of text under a header, wherever in the sheet that header is."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from functools import cached_property, lru_cache
from typing import NamedTuple, TypeVar

from surveillance.errors import Refusal
from surveillance.readers.dates import is_day_first, parse_date
from surveillance.readers.numbers import decimal_mark, parse_number

# A header is looked for in this many rows.
HEADER_ROWS = 40

T = TypeVar("T")


@lru_cache(maxsize=4096)
def simplify(label: str) -> str:
    """A label without case, accents, spaces or punctuation: "% Weighted ILI" is "weightedili"."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", label).casefold())


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: list[Row]  # Without empty rows.
    usual_mark: str | None = "."  # The decimal mark where no number shows it.

    def table(self, *columns: str) -> "Table | None":
        """The table under the first row that names all the `columns`. Each may be "one|another"."""
        for number, row in enumerate(self.rows[:HEADER_ROWS]):
            names = {simplify(cell) for cell in row.cells}
            if all(names.intersection(column.split("|")) for column in columns):
                return Table(self, number)
        return None


class Table:
    def __init__(self, sheet: Sheet, header_row: int) -> None:
        self.sheet = sheet
        self.headings = sheet.rows[header_row].cells
        self.names = [simplify(heading) for heading in self.headings]
        # Files joined end to end repeat their title and header.
        top = [row.cells for row in sheet.rows[: header_row + 1]]
        self.rows = [row for row in sheet.rows[header_row + 1 :] if row.cells not in top]
        width = max(number for number, heading in enumerate(self.headings, 1) if heading)
        for line, cells in self.rows:
            if len(cells) < width or any(cells[len(self.headings) :]):
                raise Refusal(
                    f"Line {line} has {len(cells)} cells, but the header has {width}. "
                    "The file may be cut off or damaged."
                )

    @property
    def lines(self) -> list[int]:
        return [row.line for row in self.rows]

    def find(self, column: str) -> int | None:
        """The position of the first of the names in "one|another" that the table has."""
        for name in column.split("|"):
            if self.names.count(name) > 1:
                raise Refusal(f"There are two columns named {self.headings[self.names.index(name)]!r}.")
            if name in self.names:
                return self.names.index(name)
        return None

    def texts(self, column: str | int) -> list[str]:
        """A column's cells. One that the table lacks is empty."""
        position = column if isinstance(column, int) else self.find(column)
        return ["" if position is None else row.cells[position] for row in self.rows]

    def numbers(self, column: str | int) -> list[float | None]:
        return self.parsed(column, lambda cell: parse_number(cell, self._mark))

    def dates(self, column: str | int) -> list[date | None]:
        day_first = is_day_first(self.texts(column))
        if day_first is None:
            day_first = self._day_first
        return self.parsed(column, lambda cell: parse_date(cell, day_first) if cell else None)

    def parsed(self, column: str | int, parse: Callable[[str], T]) -> list[T]:
        cells, values = self.texts(column), {}
        for cell in dict.fromkeys(cells):
            try:
                values[cell] = parse(cell)
            except Refusal as refusal:
                heading = self.headings[column if isinstance(column, int) else self.find(column) or 0]
                line = self.rows[cells.index(cell)].line
                raise Refusal(f"Line {line}, column {heading!r}: {refusal}") from None
        return [values[cell] for cell in cells]

    @cached_property
    def _mark(self) -> str | None:
        marked = (cell for row in self.rows for cell in row.cells if "." in cell or "," in cell)
        return decimal_mark(marked) or self.sheet.usual_mark

    @cached_property
    def _day_first(self) -> bool | None:
        return is_day_first(cell for row in self.rows for cell in row.cells)
