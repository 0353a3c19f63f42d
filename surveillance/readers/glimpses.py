"""The top of a table, for an analyst to say which column is what."""

import hashlib
from collections.abc import Iterable
from typing import NamedTuple

from surveillance.readers.mapping import CELL_SHOWN, SHEET, ColumnMap, plain_text, possible_headers
from surveillance.readers.sheets import load_sheets
from surveillance.readers.table import Row, Sheet, simplify

ROWS_SHOWN = 6
COLUMNS_SHOWN = 100
# A column with more different values than this is not one to choose rows by.
MAX_CHOICES = 60
ROWS_SEARCHED = 20_000


class Glimpse(NamedTuple):
    sheet: str
    key: str  # The same for next week's file.
    headings: list[str]  # As a mapping can name them.
    rows: list[list[str]]
    choices: dict[str, list[str]]  # The values of each column that has few.


def glimpses_of(content: bytes) -> list[Glimpse]:
    return glimpses(load_sheets(content))


def glimpse_for(mapping: ColumnMap, found: list[Glimpse]) -> Glimpse:
    """Of the sheet that a mapping is about or, if it says nothing, of the widest."""
    named = [glimpse for glimpse in found if glimpse.sheet in mapping.where.get(SHEET, ())]

    def misfit(glimpse: Glimpse) -> tuple[int, int]:
        spelt = set(map(simplify, glimpse.headings))
        return sum(simplify(heading) not in spelt for heading in mapping.headings), -len(glimpse.headings)

    return min(named or found, key=misfit)


def glimpses(sheets: Iterable[Sheet]) -> list[Glimpse]:
    return [_glimpse(sheet, headers[0]) for sheet in sheets if (headers := possible_headers(sheet))]


def _glimpse(sheet: Sheet, header: Row) -> Glimpse:
    cells = header.cells[: max(n for n, cell in enumerate(header.cells, 1) if cell)]
    key = hashlib.sha256("\n".join(map(simplify, cells)).encode()).hexdigest()
    spelt = list(map(plain_text, cells))
    headings = [
        cell if cell and spelt.count(spelt[n]) == 1 else f"#{n + 1}"
        for n, cell in enumerate(cells[:COLUMNS_SHOWN])
    ]
    start = sheet.rows.index(header) + 1
    rows = [row.cells for row in sheet.rows[start : start + ROWS_SEARCHED] if len(row.cells) >= len(cells)]
    choices = {}
    for n, heading in enumerate(headings):
        values = {row[n] for row in rows}
        if len(values) <= MAX_CHOICES and all(len(value) <= CELL_SHOWN for value in values):
            choices[heading] = sorted(values)
    shown = [[cell[:CELL_SHOWN] for cell in row[: len(headings)]] for row in rows[:ROWS_SHOWN]]
    return Glimpse(sheet.name, key, headings, shown, choices)
