"""Count tables: a date, a column per term, and perhaps a total."""

import re
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np

from surveillance.arrays import Floats
from surveillance.errors import Refusal
from surveillance.readers.numbers import MISSING
from surveillance.readers.sheets import load_sheets
from surveillance.readers.table import Table

DATE = "date|day|weekstart|week"
GOOGLE_PLACE = re.compile(r": \(.+\)$")
CALENDAR = ("year", "month", "week", "weekstart", "weekend", "isoweek", "epiweek")
MAX_TERMS = 20_000


@dataclass(frozen=True)
class CountTable:
    days: list[date]  # Ascending. A weekly row has its first day.
    terms: list[str]
    values: Floats  # [days, terms], NaN where missing.
    totals: Floats | None
    weekly: bool | None  # None where there are too few rows to tell.
    relative: bool  # Scaled to its own peak, as Google Trends does.
    ignored: list[str]  # Columns of text, or of the calendar.


def read_count_table(content: bytes, today: date) -> CountTable:
    sheets = load_sheets(content)
    tables = (sheet.table(DATE) for sheet in sheets)
    table = next((table for table in tables if table and table.rows), None)
    if table is None and any(sheet.table("month") for sheet in sheets):
        raise Refusal("This table is monthly. Google Trends gives weeks for a period of up to five years.")
    if table is None:
        raise Refusal("A count table needs a column named 'date', a column per term, and rows below them.")
    relative = any(map(GOOGLE_PLACE.search, table.headings))
    table = _without_google_quirks(table, today) if relative else table
    days = _days(table)
    if max(days) > today:
        raise Refusal(f"{max(days)} is in the future.")
    total = table.find("total")
    columns = [
        n for n, heading in enumerate(table.headings) if heading and n not in (table.find(DATE), total)
    ]
    remarks = [n for n in columns if table.names[n] in CALENDAR or _is_text(table.texts(n))]
    columns = [n for n in columns if n not in remarks]
    terms = [" ".join(table.headings[n].casefold().split()) for n in columns]
    _check_terms(terms, has_total=total is not None)
    order = np.argsort([day.toordinal() for day in days])
    values = np.array([table.numbers(n) for n in columns], float).reshape(len(columns), len(days)).T[order]
    totals = None if total is None else _totals(table, total)[order]
    return CountTable(
        sorted(days),
        terms,
        values,
        totals,
        _is_weekly(sorted(days)),
        relative,
        [table.headings[n] for n in remarks],
    )


def _is_text(cells: list[str]) -> bool:
    """Words that outnumber the numbers are remarks. A stray word among numbers is a fault."""
    filled = [cell for cell in cells if cell.casefold() not in MISSING]
    return sum(cell[0].isalpha() for cell in filled) > len(filled) / 2


def _without_google_quirks(table: Table, today: date) -> Table:
    """It names the place in each heading, writes "<1", and ends with a day or week that is not over."""
    length = timedelta(7 if table.find("week") is not None else 1)
    rows = [
        row._replace(cells=["0.5" if cell == "<1" else cell for cell in row.cells])
        for row, day in zip(table.rows, table.dates(DATE), strict=True)
        if day is None or day + length <= today
    ]
    if not rows:
        raise Refusal("This download holds no finished day or week.")
    return Table(table.sheet, [GOOGLE_PLACE.sub("", heading) for heading in table.headings], rows)


def _days(table: Table) -> list[date]:
    lines: dict[date, int] = {}
    for line, day in zip(table.lines, table.dates(DATE), strict=True):
        if day is None:
            raise Refusal(f"Line {line} has no date.")
        if day in lines:
            raise Refusal(f"Lines {lines[day]} and {line} are both for {day}.")
        lines[day] = line
    return list(lines)


def _check_terms(terms: list[str], *, has_total: bool) -> None:
    if not terms and not has_total:
        raise Refusal("The table has dates, but no column of counts.")
    if len(terms) > MAX_TERMS:
        raise Refusal(f"The table has {len(terms):,} terms. The limit is {MAX_TERMS:,}.")
    if len(set(terms)) < len(terms):
        raise Refusal(f"There are two columns named {next(t for t in terms if terms.count(t) > 1)!r}.")


def _totals(table: Table, column: int) -> Floats:
    totals = np.array(table.numbers(column), float)
    if (totals < 0).any():
        raise Refusal(f"Line {table.lines[np.argmax(totals < 0)]} has a negative total.")
    return totals


def _is_weekly(days: list[date]) -> bool | None:
    if len(days) < 2:
        return None
    gaps = np.diff([day.toordinal() for day in days])
    if (gaps % 7 == 0).all():
        return True if gaps.min() == 7 else None
    if np.median(gaps) >= 6:
        odd = days[int(np.argmax(gaps % 7 != 0)) + 1]
        raise Refusal(f"Rows must be daily, or weekly on one weekday. {odd} fits neither.")
    return False
