"""PHE's and UKHSA's data workbooks: RCGP's consultations, DataMart's tests and SARI Watch's admissions."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from itertools import pairwise, zip_longest

from surveillance.errors import Refusal
from surveillance.indicators import ALL_AGES, Measure
from surveillance.readers.dates import parse_date
from surveillance.readers.reports.checks import check_possible
from surveillance.readers.reports.entries import Context, Entry, Reading
from surveillance.readers.reports.ukhsa_titles import Measured, Subject, column_of, subject_of
from surveillance.readers.reports.week_columns import (
    FIRST_SEASON_WEEK,
    LEAP_WEEK,
    WEEK,
    When,
    in_season,
    read_weeks,
    season_of,
    up_to,
    week_start,
)
from surveillance.readers.table import Row, Sheet, Table, simplify
from surveillance.weeks import WeekSystem

LAYOUT = "PHE or UKHSA workbook"
AGENCY_REPORT = re.compile(r"UKHSA|Public Health England|\bPHE\b|week \d+ report", re.IGNORECASE)
REPORT_DATE = re.compile(r"(\d{1,2} [A-Z][a-z]+ +\d{4})\W+week \d+ report", re.IGNORECASE)
TITLE_SEASON = re.compile(r"season (\d{4}\W\d{2,4})", re.IGNORECASE)
WEEK_NAMES = set(WEEK.split("|"))
WEEK_OR_DATE = re.compile(r"(week|wk|w)? ?\d", re.IGNORECASE)
TITLE_ROWS = 8
FEWEST_SHEETS = 4  # The agency's have dozens. A smaller workbook is an analyst's extract.
MAX_HEADING = 40  # Longer text above a header is part of the title.
SUMMER = range(21, 40)

Dated = tuple[int, float, When]  # A rate, with its line and its week.


def is_agency_workbook(sheets: list[Sheet]) -> bool:
    """Its other sheets are decoys, which no other reader may take."""
    if len(sheets) < FEWEST_SHEETS:
        return False
    return any(AGENCY_REPORT.search(_top(sheet)) for sheet in sheets if sheet.in_workbook)


def read_workbook(sheets: list[Sheet], context: Context) -> list[Reading]:
    # Some sheets bear no date, and some are left over from an earlier report.
    dates = Counter(filter(None, (_report_date(_top(sheet)) for sheet in sheets)))
    published = max(dates, key=dates.__getitem__, default=None)
    readings = []
    faults = []
    for sheet in sheets:
        if (subject := _subject(sheet)) is None:
            continue
        try:
            readings.append(_read(sheet, subject, published, context))
        except Refusal as refusal:
            faults.append(f"Sheet {sheet.name} is left out. {refusal}")
            # The others are many, and change their layout often. One of them must not cost the headline.
            if subject.measure is Measure.CONSULTATIONS:
                raise Refusal(f"Sheet {sheet.name}: {refusal}") from None
    readings = _without_repeats(readings)
    if not readings:
        nothing = (
            "This is a PHE or UKHSA workbook without the RCGP consultation rate, "
            "DataMart’s positivity or SARI Watch’s admission rates."
        )
        raise Refusal(" ".join([nothing, *faults]))
    return [replace(readings[0], notes=(*readings[0].notes, *faults)), *readings[1:]]


def read(sheet: Sheet, context: Context) -> Reading | None:
    """One sheet that was saved apart."""
    subject = _subject(sheet)
    reading = subject and _read(sheet, subject, None, context)
    return reading if reading and reading.entries else None


def _without_repeats(readings: list[Reading]) -> list[Reading]:
    """Several sheets show the same weeks, each with its own rounding. The first to do so is taken."""
    taken: set[tuple[str, str, When, date | None]] = set()
    found = []
    for reading in readings:
        keys = [(entry.indicator, entry.age, entry.when, entry.published) for entry in reading.entries]
        if entries := [entry for entry, key in zip(reading.entries, keys, strict=True) if key not in taken]:
            found.append(replace(reading, entries=entries))
        taken.update(keys)
    return found


def _top(sheet: Sheet) -> str:
    return " ".join(cell for row in sheet.rows[:TITLE_ROWS] for cell in row.cells if cell)


def _report_date(title: str) -> date | None:
    return parse_date(match[1], None) if (match := REPORT_DATE.search(title)) else None


def _subject(sheet: Sheet) -> Subject | None:
    header = next(_headers(sheet), None)
    if header is None:
        return None
    titles = [row for row in sheet.rows[:header] if not _is_upper_header(row)]
    return subject_of(" ".join(cell for row in titles for cell in row.cells if cell), sheet.name)


def _headers(sheet: Sheet) -> Iterator[int]:
    """A sheet may stack a table for each virus."""
    for number, row in enumerate(sheet.rows):
        if any(cell[:1].isalpha() and simplify(cell) in WEEK_NAMES for cell in row.cells):
            yield number


def _is_upper_header(row: Row) -> bool:
    filled = [cell for cell in row.cells if cell]
    return len(filled) > 1 and all(len(cell) < MAX_HEADING for cell in filled)


def _tables(sheet: Sheet) -> Iterator[Table]:
    for header, following in pairwise([*_headers(sheet), len(sheet.rows)]):
        headings = sheet.rows[header].cells
        rows = sheet.rows[header + 1 : following]
        week, *beside = (n for n, name in enumerate(headings) if simplify(name) in WEEK_NAMES)
        width = beside[0] if beside else len(headings)
        if rows and not any(rows[0].cells[: week + 1]):
            headings = _joined(headings, rows[0].cells, week)
            rows = rows[1:]
        elif header and _is_upper_header(sheet.rows[header - 1]):
            headings = _joined(sheet.rows[header - 1].cells, headings, week)
        # Footnotes, and the title of the next table, have nothing but words.
        rows = [row for row in rows if any(map(WEEK_OR_DATE.match, row.cells[: week + 1]))]
        for line, cells in rows:
            if len(cells) <= max(n for n, heading in enumerate(headings[:width]) if heading):
                raise Refusal(f"Line {line} has too few cells. The file may be cut off or damaged.")
        yield Table(sheet, list(headings[:width]), rows)


def _joined(upper: Sequence[str], lower: Sequence[str], week: int) -> list[str]:
    """A heading in the upper row holds for the columns to its right, as a merged cell does."""
    headings = []
    group = ""
    for position, (above, below) in enumerate(zip_longest(upper, lower, fillvalue="")):
        if position <= week:
            headings.append(below or above)
        else:
            group = above or group
            headings.append(f"{group} {below}".strip() if below else above)
    return headings


def _read(sheet: Sheet, subject: Subject, workbook_date: date | None, context: Context) -> Reading:
    published = _report_date(subject.title) or workbook_date
    entries = []
    headings = []
    notes = []
    for table in _tables(sheet):
        described = {n: column_of(heading, subject) for n, heading in enumerate(table.headings)}
        columns = {n: column for n, column in described.items() if column}
        for position, column in columns.items():
            rates = table.numbers(position)
            weeks = _weeks(table, columns, column, subject, published or context.options.published, context)
            cells = zip(table.lines, rates, weeks, strict=True)
            rows = [(line, rate, when) for line, rate, when in cells if rate is not None]
            if (slip := _slip(rows)) is not None:
                notes.append(
                    f"In {sheet.name or 'the sheet'}, {table.headings[position]!r} has a week 53 that "
                    "its year lacks. It is left out from there on, as the later weeks may have slipped too."
                )
                rows = rows[:slip]
            if subject.measure is Measure.ADMISSIONS and column.season:
                rows = _without_unwatched_summer(rows)
            entries += [_entry(*row, subject, column, published) for row in rows]
            headings.append(" ".join(table.headings[position].split()))
    return Reading(LAYOUT, sheet.name, ", ".join(headings), entries, country="uk", notes=tuple(notes))


def _entry(
    line: int, rate: float, when: When, subject: Subject, column: Measured, published: date | None
) -> Entry:
    try:
        start = week_start(WeekSystem.ISO, when)
        check_possible(rate, subject.unit, start)
        if published and start >= WeekSystem.ISO.start_of(published):
            raise Refusal(f"The week of {start} is later than the report.")
    except Refusal as refusal:
        raise Refusal(f"Line {line}: {refusal}") from None
    return Entry(
        line=line,
        rate=rate,
        region="england",
        unit=subject.unit,
        when=When(start=start),
        published=published,
        scheme=subject.scheme,
        indicator=column.indicator,
        age=column.age,
    )


def _weeks(
    table: Table,
    columns: dict[int, Measured],
    column: Measured,
    subject: Subject,
    published: date | None,
    context: Context,
) -> list[When]:
    weeks = read_weeks(table)
    if all(when.is_dated for when in weeks):
        return weeks
    # Above age bands, a season is only a caption: the weeks are the last 52.
    if column.season and (column.age == ALL_AGES or not published):
        return in_season(weeks, column.season, first_week=_first_week(weeks))
    if match := TITLE_SEASON.search(subject.title):
        return in_season(weeks, season_of(match[1]) or 0)
    if published:
        # Rows for weeks to come would throw the count out.
        rows = enumerate(zip(*map(table.numbers, columns), strict=True), 1)
        filled = max((n for n, rates in rows if any(rate is not None for rate in rates)), default=0)
        return up_to(weeks[:filled], published) + weeks[filled:]
    if context.options.season is None:
        raise Refusal("The sheet has week numbers but no year. Give the season's first year (--season).")
    return in_season(weeks, context.options.season)


def _first_week(weeks: list[When]) -> int:
    """Some seasons are counted from the start of the summer."""
    first = next((int(when.week) for when in weeks if when.week), 0)
    return min(first, FIRST_SEASON_WEEK) if first in SUMMER else FIRST_SEASON_WEEK


def _slip(rows: list[Dated]) -> int | None:
    """Seasons side by side share a row for week 53, and one without that week is sometimes pasted over it."""
    for number, (_, _, when) in enumerate(rows):
        if when.week == LEAP_WEEK and when.year and _last_week_of(int(when.year)) != LEAP_WEEK:
            return number
    return None


def _last_week_of(year: int) -> int:
    return date(year, 12, 28).isocalendar().week  # ISO 8601 puts this day in it.


def _without_unwatched_summer(rows: list[Dated]) -> list[Dated]:
    """Until 2021, hospitals reported only in winter. Some editions fill those summers with zeros."""
    if any(rate for _, rate, when in rows if when.week in SUMMER):
        return rows
    return [(line, rate, when) for line, rate, when in rows if when.week not in SUMMER]
