"""Count tables: a date, a column per term, and perhaps a total. Other shapes are turned into that one."""

import re
from dataclasses import dataclass, field
from datetime import date

import numpy as np

from surveillance.arrays import Floats
from surveillance.errors import Refusal
from surveillance.readers import trends
from surveillance.readers.dates import YEAR_LAST
from surveillance.readers.mapping import NO_MAPPING, UNUSED, ColumnMap, UnknownLayout, likely_header
from surveillance.readers.numbers import MISSING, UNREAD
from surveillance.readers.reports.entries import not_read
from surveillance.readers.reports.week_columns import read_weeks, spelt_week
from surveillance.readers.sheets import load_sheets
from surveillance.readers.table import HEADER_ROWS, Row, Sheet, Table, simplify
from surveillance.weeks import WeekSystem

# What a mapping can say of a column. Any other name is that of a term.
COLUMNS = {
    "date": "Day, or first day of the week",
    "week": "Week number",
    "year": "Year",
    "total": "Total, to divide by",
    "term": "Term, if there is a row for each",
    "count": "Count of that term",
}
DATE = "date|day|weekstart|week"
# A table with a row for each date and term. The second pair is gtrendsR's.
LONG_FORMS = (("term", "count"), ("keyword", "hits"))
CALENDAR = ("year", "month", "week", "weekstart", "weekend", "isoweek", "epiweek", "start", "end")
# pytrends' flag, and the row numbers that pandas leaves.
NO_TERMS = (trends.PARTIAL, "unnamed0", UNUSED)
# Other names that pandas and R give to row numbers. After the date, they may be terms.
ROW_NUMBERS = re.compile(r"unnamed: [\d.]+|x(\.\d+)?|\.\.\.\d+|index|level_0", re.IGNORECASE)
YEAR_FIRST = re.compile(r"\d{4}[-/.]\d\d?[-/.]\d")
MONTH_NAMED = re.compile(r"\d\d?[ -][A-Za-z]{3,9}[ -]\d{2,4}|[A-Za-z]{3,9} \d\d?, \d{4}")
MONTH = re.compile(r"\d{4}-\d\d")
ISO_WEEK = re.compile(r"\d{4}-?W\d\d")
# Rows that are usually this many days apart were meant as weeks.
NEARLY_WEEKLY = 6
MAX_TERMS = 20_000
# As many as the largest file can hold. A few rows for each of many terms and days would make far more.
MAX_VALUES = 25_000_000
# Far above any real count, and far below what would overflow in the models.
LARGEST_COUNT = 1e15
# Counts are divided by their total, so a tiny one would do the same harm.
SMALLEST_TOTAL = 1 / LARGEST_COUNT


@dataclass(frozen=True)
class CountTable:
    days: list[date]  # Ascending. A weekly row has its first day.
    terms: list[str]
    values: Floats  # [days, terms], NaN where missing.
    totals: Floats | None
    weekly: bool | None  # None where there are too few rows to tell.
    relative: bool  # Scaled to its own peak, as Google Trends does.
    notes: list[str]  # On the columns and rows that were not read.
    places: list[str] = field(default_factory=list)  # That the file says it is of.


def read_count_table(
    content: bytes, today: date, mapping: ColumnMap = NO_MAPPING, weeks: WeekSystem = WeekSystem.ISO
) -> CountTable:
    """`weeks` is for a table that numbers them."""
    table = _find_table(mapping.applied_to(load_sheets(content)))
    places = trends.places_in(table)
    relative = bool(places) or trends.is_from_a_client(table) or _is_bare_index(table)
    table = _by_term(trends.as_plain_table(table) if relative else table, mapping)
    lines = _lines_by_day(table, weeks)
    days = sorted(lines)
    weekly = _is_weekly(days)
    if relative:
        days = days[: trends.finished(days, today, weekly=weekly is not False)]
    if not days:
        raise Refusal("This download holds no finished day or week.")
    if days[-1] > today:
        raise Refusal(f"{days[-1]} is in the future.")
    order = np.argsort([day.toordinal() for day in lines])[: len(days)]
    total = table.find("total")
    terms, ignored = _terms(table, mapping)
    values, remarks = _values(table, list(terms))
    counted = [name for column, name in terms.items() if column not in remarks]
    _check_terms(counted, has_total=total is not None)
    totals = None if total is None else _totals(table, total)[order]
    if np.isnan(values).all() and (totals is None or np.isnan(totals).all()):
        raise Refusal("The table has dates, but all of its counts are empty.")
    return CountTable(
        days=days,
        terms=counted,
        values=values[order],
        totals=totals,
        weekly=weekly,
        relative=relative,
        notes=[*table.sheet.notes, *not_read("columns", (table.headings[n] for n in [*ignored, *remarks]))],
        places=places,
    )


def _find_table(sheets: list[Sheet]) -> Table:
    """One that has a column in DATE, and rows."""
    for find in (_dated_down, _dated_across, _dated_without_heading, _google_download):
        for sheet in sheets:
            if (table := find(sheet)) and table.rows:
                return table
    if any(sheet.table(DATE) for sheet in sheets):
        raise Refusal("The table has a header, but no rows below it.")
    if any(sheet.table("month") for sheet in sheets):
        raise _monthly()
    cause = "A count table needs a column named 'date', a column per term, and rows below them."
    header = max(map(likely_header, sheets), key=len, default=[])
    raise UnknownLayout.of(cause, header, ["date"])


def _monthly() -> Refusal:
    return Refusal("This table is monthly. Google Trends gives weeks for a period of up to five years.")


def _dated_down(sheet: Sheet) -> Table | None:
    return sheet.table(DATE)


def _dated_across(sheet: Sheet) -> Table | None:
    """A row for each term, as Wikimedia's Massviews gives them."""
    for header in sheet.rows[:HEADER_ROWS]:
        dated = [n for n, cell in enumerate(header.cells) if _is_date(cell)]
        if len(dated) > 1 and dated[0] > 0 and dated == list(range(dated[0], dated[-1] + 1)):
            break
    else:
        return None
    table = sheet.table_under(header)
    if any(_is_date(row.cells[dated[0]]) for row in table.rows):
        return None  # Those were a row's first and last day.
    terms = table.texts(table.find("term|title|article|page") or 0)
    rows = [Row(header.line, [header.cells[n], *table.texts(n)]) for n in dated]
    return Table(sheet, ["date", *terms], rows)


def _dated_without_heading(sheet: Sheet) -> Table | None:
    """pandas and R leave the cell above an index of dates empty."""
    top = [row for row in sheet.rows[:HEADER_ROWS] if any(row.cells[1:])]  # Without titles.
    if len(top) < 2 or top[0].cells[0] or not _is_date(top[1].cells[0]):
        return None
    table = sheet.table_under(top[0])
    return Table(sheet, ["date", *table.headings[1:]], table.rows, ["date", *table.names[1:]])


def _google_download(sheet: Sheet) -> Table | None:
    table = trends.download_in(sheet)
    if table and MONTH.fullmatch(table.rows[0].cells[0]):
        raise _monthly()
    if table and (trends.places_in(table) or _is_date(table.rows[0].cells[0])):
        return Table(sheet, table.headings, table.rows, ["date", *table.names[1:]])
    return None


def _is_bare_index(table: Table) -> bool:
    """Google's newer layout names no place. A table in our own form may peak at 100 by chance."""
    column = table.find(DATE) or 0
    return simplify(table.headings[column]) not in DATE.split("|") and trends.is_index(table, column)


def _is_date(cell: str) -> bool:
    return bool(YEAR_FIRST.match(cell) or YEAR_LAST.match(cell) or MONTH_NAMED.fullmatch(cell))


def _by_term(table: Table, mapping: ColumnMap) -> Table:
    """With a column for each term, where it has a row for each."""
    form = next((pair for pair in LONG_FORMS if set(pair) <= set(table.names)), None)
    if form is None:
        if "term" in mapping.columns:
            raise UnknownLayout("Say which column has each term's count too (--column count=HEADING).")
        return table
    shared = [name for name in (*DATE.split("|"), "year", "total") if name in table.names]
    terms = {term: n for n, term in enumerate(dict.fromkeys(table.texts(form[0])), len(shared))}
    if "" in terms:
        raise Refusal(f"Line {table.lines[table.texts(form[0]).index('')]} has no term.")
    keys = list(zip(*map(table.texts, shared), strict=True))
    if len(terms) * len(set(keys)) > MAX_VALUES:
        raise Refusal(f"The table has over {MAX_VALUES:,} pairs of a date and a term.")
    rows: dict[tuple[str, ...], tuple[int, list[str]]] = {}
    for line, key, term, count in zip(table.lines, keys, *map(table.texts, form), strict=True):
        if key not in rows:
            rows[key] = line, [*key, *[""] * len(terms)]
        _, cells = rows[key]
        if cells[terms[term]]:
            raise UnknownLayout(
                f"Line {line} gives {term!r} a second count for {key[0]}. "
                "Say which rows to take (--where HEADING=VALUE)."
            )
        cells[terms[term]] = count
    return Table(table.sheet, [*shared, *terms], [Row(line, cells) for line, cells in rows.values()])


def _lines_by_day(table: Table, weeks: WeekSystem) -> dict[date, int]:
    """In the order of the rows."""
    lines: dict[date, int] = {}
    for line, day in zip(table.lines, _days(table, weeks), strict=True):
        if day is None:
            raise Refusal(f"Line {line} has no date.")
        if day in lines:
            raise Refusal(f"Lines {lines[day]} and {line} are both for {day}.")
        lines[day] = line
    return lines


def _days(table: Table, weeks: WeekSystem) -> list[date | None]:
    first = next(iter(table.texts(DATE)), "")
    if not spelt_week(first) or ISO_WEEK.fullmatch(first) or table.find(DATE) != table.find("week"):
        return table.dates(DATE)
    return [
        weeks.numbered(int(when.year), int(when.week)) if when.year and when.week else None
        for when in read_weeks(table)
    ]


def _terms(table: Table, mapping: ColumnMap) -> tuple[dict[int, str], list[int]]:
    """Each term by the position of its column, and the columns of the calendar or of row numbers.

    Where the analyst has named terms, the other columns are not read.
    """
    used = {table.find(DATE), table.find("total")}
    header = table.sheet.renamed.row.cells if table.sheet.renamed else []
    filters = {header[n] for n in mapping.conditions(header).values}
    columns = [
        n
        for n, (heading, name) in enumerate(zip(table.headings, table.names, strict=True))
        if heading and heading not in filters and name not in NO_TERMS and n not in used
    ]
    date_column = table.find(DATE) or 0
    row_numbers = {n for n in range(date_column) if ROW_NUMBERS.fullmatch(table.headings[n])}
    given = {simplify(name): name for name in mapping.columns if name not in COLUMNS}
    named = {n: given[table.names[n]] for n in columns if table.names[n] in given}
    terms = named or {
        n: table.headings[n] for n in columns if table.names[n] not in CALENDAR and n not in row_numbers
    }
    return (
        {n: " ".join(term.casefold().split()) for n, term in terms.items()},
        [n for n in columns if n not in terms],
    )


def _values(table: Table, columns: list[int]) -> tuple[Floats, set[int]]:
    """The columns that hold counts, and the positions of those that do not."""
    values = table.plain_numbers()
    unread = set(np.flatnonzero((values == UNREAD).any(axis=0)).tolist())
    remarks = set()
    for column in sorted(unread.intersection(columns)):
        if _is_remarks(table.texts(column)):
            remarks.add(column)
        else:
            values[:, column] = np.array(table.numbers(column), float)
    counted = [column for column in columns if column not in remarks]
    counts = values.take(counted, axis=1)
    _check_sizes(table, counted, counts)
    return counts, remarks


def _check_sizes(table: Table, columns: list[int], counts: Floats) -> None:
    too_large = (counts > LARGEST_COUNT) | (counts < -LARGEST_COUNT)
    if too_large.any():
        row, n = np.argwhere(too_large)[0]
        line, cells = table.rows[row]
        raise Refusal(
            f"Line {line}, column {table.headings[columns[n]]!r}: {cells[columns[n]][:40]!r} is too large "
            f"for a count. The limit is {LARGEST_COUNT:g}."
        )


def _is_remarks(cells: list[str]) -> bool:
    """Words or dates that outnumber the numbers. A stray word among numbers is a fault."""
    filled = [cell for cell in cells if cell.casefold() not in MISSING]
    return sum(cell[0].isalpha() or _is_date(cell) for cell in filled) > len(filled) / 2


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
    _check_sizes(table, [column], totals[:, None])
    too_small = (totals > 0) & (totals < SMALLEST_TOTAL)
    if too_small.any():
        row = np.argmax(too_small)
        raise Refusal(
            f"Line {table.lines[row]} has a total of {totals[row]:g}, which is too small to divide by. "
            f"The limit is {SMALLEST_TOTAL:g}."
        )
    return totals


def _is_weekly(days: list[date]) -> bool | None:
    if len(days) < 2:
        return None
    gaps = np.diff([day.toordinal() for day in days])
    if (gaps % 7 == 0).all():
        return True if gaps.min() == 7 else None
    if np.median(gaps) >= NEARLY_WEEKLY:
        odd = days[int(np.argmax(gaps % 7 != 0)) + 1]
        raise Refusal(f"Rows must be daily, or weekly on one weekday. {odd} fits neither.")
    return False
