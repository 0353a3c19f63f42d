"""What an analyst says of a layout that no reader knows: which column is what, and which rows to take.

A mapping gives columns the names of the plain form, so the usual reader and its checks follow.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import NamedTuple

from surveillance.errors import Refusal
from surveillance.readers.table import HEADER_ROWS, Header, Row, Sheet, simplify

# For a column whose heading is empty, or is another's too.
POSITION = re.compile(r"#([1-9]\d{0,4})")
# In a condition, this stands for the name of a workbook's sheet, unless a column is called so.
SHEET = "sheet"
# What a column that is not to be read is said to be.
IGNORE = "ignore"
# The name of such a column, and of one whose own was given to another. No heading simplifies to it.
UNUSED = "_"
HEADINGS_LISTED = 20
CELL_SHOWN = 60  # Characters.


class UnknownLayout(Refusal):
    """A table that might be read, if someone said which column is what."""

    @classmethod
    def of(cls, cause: str, header: Sequence[str], needed: Iterable[str]) -> "UnknownLayout":
        if not header:
            return cls(cause)
        options = " ".join(f"--column {name}=HEADING" for name in needed)
        return cls(
            f"{cause} Its columns are {listed(header)}. "
            f"Say which is what ({options}), and perhaps which rows to take (--where HEADING=VALUE)."
        )


@dataclass(frozen=True)
class ColumnMap:
    columns: dict[str, str] = field(default_factory=dict)  # The heading for each name of the plain form.
    where: dict[str, list[str]] = field(default_factory=dict)  # A row is taken if it has one of each list.
    ignored: list[str] = field(default_factory=list)  # The headings of columns that would mislead.

    def __bool__(self) -> bool:
        return bool(self.columns or self.where or self.ignored)

    def __str__(self) -> str:
        named = [f"{name} is in {heading!r}" for name, heading in self.columns.items()]
        conditions = [
            f"only rows where {heading!r} is {' or '.join(map(repr, values))}"
            for heading, values in self.where.items()
        ]
        return ", ".join(named + conditions + [f"without {heading!r}" for heading in self.ignored])

    @property
    def headings(self) -> list[str]:
        return [*self.columns.values(), *self.where, *self.ignored]

    def check_names(self, known: Collection[str]) -> None:
        for name in self.columns:
            if name not in known:
                raise Refusal(
                    f"No column can be {name[:40]!r}. These are the names: {', '.join([*known, IGNORE])}."
                )

    def lacking(self, header: Sequence[str]) -> list[str]:
        return [heading for heading in self.headings if position_of(heading, header) is None]

    def names(self, header: Sequence[str]) -> list[str]:
        """Each column's, simplified."""
        given: dict[int | None, str] = {}
        for name, heading in self.columns.items():
            if given.setdefault(position_of(heading, header), simplify(name)) != simplify(name):
                raise Refusal(f"The column {heading!r} cannot be two things.")
        taken = set(given.values())
        given = {position_of(heading, header): UNUSED for heading in self.ignored} | given
        own = (UNUSED if name in taken else name for name in map(simplify, header))
        return [given.get(position, name) for position, name in enumerate(own)]

    def conditions(self, header: Sequence[str]) -> "Conditions":
        return Conditions(
            {
                position: set(map(plain_text, values))
                for heading, values in self.where.items()
                if (position := position_of(heading, header)) is not None
            }
        )

    def applied_to(self, sheets: list[Sheet]) -> list[Sheet]:
        """The sheets that have its headings, with their new names and only the rows to take."""
        if not self:
            return sheets
        mapping, sheets = self._by_sheet_name(sheets)
        found = [(sheet, row) for sheet in sheets if (row := mapping._header_in(sheet))]
        if not found:
            header = min(map(likely_header, sheets), key=lambda cells: len(mapping.lacking(cells)))
            raise UnknownLayout(
                f"There is no column {mapping.lacking(header)[0]!r}. The columns are {listed(header)}."
            )
        mapping._check_values(found)
        return [mapping._narrowed(sheet, header) for sheet, header in found]

    def _by_sheet_name(self, sheets: list[Sheet]) -> tuple["ColumnMap", list[Sheet]]:
        if SHEET not in self.where or any(self._header_in(sheet) for sheet in sheets):
            return self, sheets
        chosen = [sheet for sheet in sheets if plain_text(sheet.name) in map(plain_text, self.where[SHEET])]
        if not chosen:
            names = listed([sheet.name for sheet in sheets])
            raise UnknownLayout(f"There is no sheet {self.where[SHEET][0]!r}. The sheets are {names}.")
        others = {heading: values for heading, values in self.where.items() if heading != SHEET}
        return replace(self, where=others), chosen

    def _header_in(self, sheet: Sheet) -> Row | None:
        return next((row for row in possible_headers(sheet) if not self.lacking(row.cells)), None)

    def _check_values(self, found: list[tuple[Sheet, Row]]) -> None:
        for heading, values in self.where.items():
            cells = [
                cell
                for sheet, header in found
                for cell in sheet.table_under(header).texts(position_of(heading, header.cells) or 0)
            ]
            present = dict.fromkeys(map(plain_text, dict.fromkeys(cells)))
            for value in values:
                if plain_text(value) not in present:
                    raise UnknownLayout(f"No row has {value!r} under {heading!r}. It has {listed(present)}.")
            if "" not in values and cells.count("") > len(cells) / 2:
                raise Refusal(
                    f"Most rows have nothing under {heading!r}, as if a value also held for the rows below. "
                    "Fill it in on every row."
                )

    def _narrowed(self, sheet: Sheet, header: Row) -> Sheet:
        conditions = self.conditions(header.cells)
        top = sheet.rows[: sheet.rows.index(header) + 1]
        table = sheet.table_under(header)
        rows = [row for row in table.rows if conditions.hold_for(row.cells)]
        notes = []
        for position, wanted in conditions.values.items():
            values = dict.fromkeys(table.texts(position))
            if others := [value for value in values if plain_text(value) not in wanted]:
                notes.append(
                    f"Rows that have {listed(others)} under {header.cells[position]!r} were not taken."
                )
        return replace(
            sheet, rows=top + rows, renamed=Header(header, self.names(header.cells)), notes=tuple(notes)
        )


NO_MAPPING = ColumnMap()


class Conditions(NamedTuple):
    values: dict[int, set[str]]  # By the position of their column.

    def hold_for(self, cells: Sequence[object]) -> bool:
        return all(plain_text(cells[position]) in values for position, values in self.values.items())


def plain_text(value: object) -> str:
    """Unlike `simplify`, it keeps 0-4 apart from 04, and 65+ from 65."""
    return " ".join(str(value).casefold().replace("–", "-").split())


def same_value(one: str, other: str) -> bool:
    return plain_text(one) == plain_text(other)


def position_of(heading: str, header: Sequence[str]) -> int | None:
    """The column with just this heading or, failing that, with one that is spelt much like it."""
    for spelling in (plain_text, simplify):
        found = [n for n, cell in enumerate(header) if cell and spelling(cell) == spelling(heading)]
        if len(found) > 1:
            numbers = " or ".join(f"#{n + 1}" for n in found)
            raise UnknownLayout(f"Several columns are named {heading!r}. Call it {numbers}.")
        if found:
            return found[0]
        if numbered := POSITION.fullmatch(heading):
            return int(numbered[1]) - 1 if int(numbered[1]) <= len(header) else None
    return None


def listed(names: Collection[str]) -> str:
    shown = [repr(name[:CELL_SHOWN]) for name in islice(names, HEADINGS_LISTED)]
    return (", ".join(shown) or "nothing") + (" and more" if len(names) > HEADINGS_LISTED else "")


def possible_headers(sheet: Sheet) -> list[Row]:
    """The likeliest first: a header has more cells of words than a title or a row of figures has."""

    def words(row: Row) -> int:
        return sum(not cell[0].isdigit() for cell in row.cells if cell)

    wide = [row for row in sheet.rows[:HEADER_ROWS] if sum(map(bool, row.cells)) > 1]
    return sorted(wide, key=words, reverse=True)


def likely_header(sheet: Sheet) -> Sequence[str]:
    return next((row.cells for row in possible_headers(sheet)), [])
