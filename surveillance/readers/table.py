"""Rows of text under a header, wherever in the sheet that header is."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property, lru_cache
from itertools import zip_longest
from typing import NamedTuple, TypeVar

from surveillance.arrays import Floats
from surveillance.errors import Refusal
from surveillance.readers.dates import YEAR_LAST, is_day_first, parse_date
from surveillance.readers.numbers import decimal_mark, parse_number, parse_plain
from surveillance.readers.wide_rows import joined

# A header is looked for in this many rows.
HEADER_ROWS = 40
# A table with more rows than this does not have its weeks across.
MAX_ACROSS = 100
FOOTNOTE = re.compile(r"[*†\[]|(notes?|sources?)\b", re.IGNORECASE)

T = TypeVar("T")


@lru_cache(maxsize=4096)
def simplify(label: str) -> str:
    """A label without case, accents, spaces or punctuation: "% Weighted ILI" is "weightedili"."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", label).casefold())


class Row(NamedTuple):
    line: int
    cells: Sequence[str]


class Header(NamedTuple):
    row: Row
    names: list[str]  # Simplified.


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: list[Row]  # Without empty rows.
    usual_mark: str | None = "."  # The decimal mark where no number shows it.
    in_workbook: bool = False
    may_hide_percent: bool = False  # A cell's 0.023 may be shown as 2.3%.
    renamed: Header | None = None  # Where an analyst has said which column is what.
    notes: tuple[str, ...] = ()  # On the rows that the analyst did not take.

    def names_in(self, row: Row) -> list[str]:
        if self.renamed and row == self.renamed.row:
            return self.renamed.names
        return [simplify(cell) for cell in row.cells]

    def header_row(self, *columns: str) -> int | None:
        """The first row that names all the `columns`, each of which may be "one|another"."""
        for number, row in enumerate(self.rows[:HEADER_ROWS]):
            names = set(self.names_in(row)) - {""}
            if len(names) > 1 and all(names.intersection(column.split("|")) for column in columns):
                return number
        return None

    def title_above(self, *columns: str) -> str:
        return " ".join(
            cell for row in self.rows[: self.header_row(*columns) or 0] for cell in row.cells if cell
        )

    def table(self, *columns: str) -> "Table | None":
        number = self.header_row(*columns)
        return None if number is None else self.table_under(self.rows[number])

    def table_under(self, header: Row) -> "Table":
        number = self.rows.index(header)
        # Files joined end to end repeat their title and header.
        top = [row.cells for row in self.rows[: number + 1]]
        rows = [row for row in self.rows[number + 1 :] if row.cells not in top]
        # Only at the end: a line of text further up may be the title of another table.
        while rows and _is_footnote(rows[-1].cells, rows[-2].cells if len(rows) > 1 else [""]):
            rows.pop()
        width = max(n for n, heading in enumerate(top[-1], 1) if heading)
        for line, cells in rows:
            if len(cells) < width or any(cells[len(top[-1]) :]):
                raise Refusal(
                    f"Line {line} has {len(cells)} cells, but the header has {width}. "
                    "The file may be cut off or damaged."
                )
        shared = min(len(row.cells) for row in [header, *rows])
        return Table(self, list(header.cells[:shared]), rows, self.names_in(header)[:shared])

    def transposed(self) -> "Sheet":
        """For a table whose weeks run across. Its title stays on top, and columns count as lines."""
        titles = [row for row in self.rows if sum(map(bool, row.cells)) == 1]
        is_short = len(self.rows) <= MAX_ACROSS
        body = [row.cells for row in self.rows if is_short and sum(map(bool, row.cells)) > 1]
        if body and _heads_weeks(body[0]):
            body[0] = ["week", *body[0][1:]]
        rows = [Row(n, list(cells)) for n, cells in enumerate(zip_longest(*body, fillvalue=""), 1)]
        return replace(self, rows=titles + rows)


def _heads_weeks(cells: Sequence[str]) -> bool:
    """Whether the first cell names the rows below it, and leaves unsaid that those beside it are weeks."""
    corner = simplify(cells[0])
    return corner in ("", "region", "season") or (
        corner == "year" and all(len(cell.removesuffix(".0")) <= 2 for cell in cells[1:])
    )


def _is_footnote(cells: Sequence[str], above: Sequence[str]) -> bool:
    """Words in a cell of their own, unless they are the start of a row that was cut off."""
    if FOOTNOTE.match(cells[0]):
        return True
    is_prose = " " in cells[0] and cells[0][0].isalpha() and not any(cells[1:])
    is_cut_off_row = above[0].startswith(cells[0]) and any(above[1:])
    return is_prose and not is_cut_off_row


def _has_mark(text: str) -> bool:
    return "." in text or "," in text


class Table:
    def __init__(
        self, sheet: Sheet, headings: list[str], rows: list[Row], names: list[str] | None = None
    ) -> None:
        self.sheet = sheet
        self.headings = headings
        self.rows = rows
        self.names = names or [simplify(heading) for heading in headings]

    def where(self, column: str, *values: str) -> "Table":
        """The rows whose cell, simplified, is one of `values`. Without the column, every cell is empty."""
        rows = [
            row for row, cell in zip(self.rows, self.codes(column), strict=True) if simplify(cell) in values
        ]
        return Table(self.sheet, self.headings, rows, self.names)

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

    def codes(self, column: str | int) -> list[str]:
        """Cells that name something. Software that took 48 for a number may have saved it as 48.0."""
        return [cell[:-2] if cell.endswith((".0", ",0")) else cell for cell in self.texts(column)]

    def numbers(self, column: str | int) -> list[float | None]:
        return self.parsed(column, lambda cell: parse_number(cell, self._mark))

    def plain_numbers(self) -> Floats:
        """[rows, columns] all at once, for a wide table. A cell that only `numbers` can judge is UNREAD."""
        return parse_plain([row.cells for row in self.rows], len(self.headings), self._mark)

    def dates(self, column: str | int) -> list[date | None]:
        cells = self.texts(column)
        day_first = is_day_first(cells)
        if day_first is None and any(map(YEAR_LAST.match, cells)):
            day_first = self._day_first
        return self.parsed(column, lambda cell: parse_date(cell, day_first) if cell else None)

    def parsed(self, column: str | int, parse: Callable[[str], T]) -> list[T]:
        cells = self.texts(column)
        values = {}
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
        rows = (row for row in self.rows if _has_mark(joined(row.cells, "")))
        marked = (cell for row in rows for cell in row.cells if _has_mark(cell))
        return decimal_mark(marked) or self.sheet.usual_mark

    @cached_property
    def _day_first(self) -> bool | None:
        return is_day_first(cell for row in self.rows for cell in row.cells)
