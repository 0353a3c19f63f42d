"""Google Trends: its own downloads in any language, and the tables of pytrends and gtrendsR."""

import re
from datetime import date, timedelta

import numpy as np

from surveillance.arrays import Floats
from surveillance.errors import Refusal
from surveillance.readers.table import HEADER_ROWS, Sheet, Table

# "flu: (England)"
PLACE = re.compile(r" ?: ?\((.+)\)$")
# "<1", as each language writes it.
UNDER_ONE = re.compile(r"< ?1|1 ?(未満|미만)")
WHOLE = re.compile(r"(\d{1,3})([.,]0{1,2})?")
PEAK = 100
PARTIAL = "ispartial"
FLAGS = {"true": True, "1": True, "false": False, "0": False, "": False}
# Below this, rounding to whole numbers leaves too little of a term to take a scale from.
MIN_INDEX = 2


def download_in(sheet: Sheet) -> Table | None:
    """A download whose first column, of dates, has a name in any language."""
    for row, below in zip(sheet.rows[:HEADER_ROWS], sheet.rows[1:], strict=False):
        is_header = len(row.cells) > 1 and row.cells[1] and row.cells[0][:1].isalpha()
        if is_header and below.cells[0][:1].isdigit():
            table = sheet.table_under(row)
            return table if places_in(table) or is_index(table) else None
    return None


def is_index(table: Table, date_column: int = 0) -> bool:
    """Whether its numbers are all whole and peak at 100, as in Google's newer layout."""
    terms = [n for n, heading in enumerate(table.headings) if heading and n != date_column]
    peak = 0
    for row in table.rows:
        for cell in (row.cells[n] for n in terms):
            if not cell[:1].isdigit() or UNDER_ONE.fullmatch(cell):
                continue
            if not (whole := WHOLE.fullmatch(cell)) or int(whole[1]) > PEAK:
                return False
            peak = max(peak, int(whole[1]))
    return peak == PEAK


def is_from_a_client(table: Table) -> bool:
    """pytrends, or gtrendsR."""
    return PARTIAL in table.names or {"hits", "keyword"} <= set(table.names)


def places_in(table: Table) -> list[str]:
    """Where the searches were made, as names or ISO codes."""
    named = [found[1] for found in map(PLACE.search, table.headings) if found]
    return sorted({*named, *(table.texts("geo") if is_from_a_client(table) else ())} - {""})


def as_plain_table(table: Table) -> Table:
    """Without the places in its headings or the rows that it calls partial, and with a number for "<1"."""
    rows = [
        row._replace(cells=["0.5" if UNDER_ONE.fullmatch(cell) else cell for cell in row.cells])
        for row, partial in zip(table.rows, table.parsed(PARTIAL, _flag), strict=True)
        if not partial
    ]
    return Table(table.sheet, [PLACE.sub("", heading) for heading in table.headings], rows, table.names)


def _flag(cell: str) -> bool:
    if cell.casefold() not in FLAGS:
        raise Refusal(f"{cell[:40]!r} is neither True nor False.")
    return FLAGS[cell.casefold()]


def finished(days: list[date], today: date, *, weekly: bool) -> int:
    """How many of these ascending days or weeks are over. A download ends with one that is not."""
    length = timedelta(7 if weekly else 1)
    return sum(day + length <= today for day in days)


def scales(stored: Floats, given: Floats) -> Floats | None:
    """What each term of a download is multiplied by to match the stored values of the same [days, terms].

    Google scales all of a download's terms alike, so one that is new or too rare takes the others' factor.
    """
    both = ~np.isnan(stored + given)
    old = np.where(both, stored, 0).sum(axis=0)
    new = np.where(both, given, 0).sum(axis=0)
    if not (old.sum() > 0 and new.sum() > 0):
        return None
    measurable = (old > 0) & (new > 0) & (new >= MIN_INDEX * both.sum(axis=0))
    measured_by = measurable if measurable.any() else slice(None)
    common = old[measured_by].sum() / new[measured_by].sum()
    factors: Floats = np.divide(old, new, out=np.full(len(old), common), where=measurable)
    return factors
