"""What a report reader hands over: rates as the file states them, before any is checked."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

from surveillance.ages import band_spelt
from surveillance.errors import Refusal
from surveillance.indicators import ALL_AGES, DEFAULT_INDICATOR
from surveillance.readers.mapping import NO_MAPPING, ColumnMap
from surveillance.readers.numbers import parse_number
from surveillance.readers.reports.regions import Catalogue
from surveillance.readers.reports.week_columns import When
from surveillance.readers.table import Table


class NotRead(Refusal):
    """A known table that holds nothing to store. Beside tables that do, it is only a note."""


class Entry(NamedTuple):
    """One rate. Its week may be given in several ways, which must then agree.

    A field is empty where the file does not say.
    """

    line: int
    rate: float
    region: str = ""  # A code or a name.
    unit: str | None = None  # One of `indicators.CONVERSIONS`.
    when: When = When()
    published: date | None = None
    scheme: str = ""
    indicator: str = ""
    age: str = ""
    has_percent_sign: bool = False  # In its own cell.


@dataclass(frozen=True)
class Reading:
    layout: str  # The kind of report, as an analyst would name it.
    sheet: str
    column: str
    entries: list[Entry]
    country: str = ""  # Where set, region names are those of this country.
    notes: tuple[str, ...] = ()
    # Each country sends in its own figures, so an impossible one says nothing about the rest.
    pooled: bool = False


@dataclass(frozen=True)
class Options:
    """What the analyst supplies where the file lacks it."""

    region: str = ""
    unit: str | None = None
    season: int | None = None  # The year in which the season starts.
    published: date | None = None
    indicator: str = ""
    age: str = ""
    mapping: ColumnMap = NO_MAPPING


class SeriesKey(NamedTuple):
    region: str
    indicator: str
    age: str

    @property
    def kind(self) -> str:
        return f"{self.indicator} {self.age}"

    @property
    def names(self) -> tuple[str, str]:
        """By which an analyst leaves it out: in every region, or in its own."""
        return self.kind, f"{self.kind} {self.region}"


class Terms(NamedTuple):
    """What all the rates of a series have in common."""

    unit: str
    scheme: str


class Context(NamedTuple):
    options: Options
    catalogue: Catalogue
    today: date
    stored: Mapping[SeriesKey, Terms] = {}
    file_name: str = ""


def numbers_or_nan(table: Table, column: str) -> list[float | None]:
    """For the files of feeds, in which a cell such as "Inf" must cost only itself. The checks name it."""

    def number(cell: str) -> float | None:
        try:
            return parse_number(cell, table.sheet.usual_mark)
        except Refusal:
            return math.nan

    try:
        return table.numbers(column)
    except Refusal:
        return table.parsed(column, number)


def check_no_gaps(
    table: Table, entries: list[Entry], options: Options, *, indicators: list[str], ages: list[str]
) -> None:
    """An empty cell may mean the default or, as in a merged cell or a pivot table, the same as above.

    `indicators` and `ages` are what each of the table's rows states.
    """
    if not options.indicator:
        _check_gaps(table, entries, "indicator", indicators, default=DEFAULT_INDICATOR.code)
    if not options.age:
        _check_gaps(table, entries, "age", [band_spelt(age) or age for age in ages], default=ALL_AGES)


def _check_gaps(table: Table, entries: list[Entry], what: str, stated: list[str], *, default: str) -> None:
    above = {}
    last_stated = default
    for line, own in zip(table.lines, stated, strict=True):
        last_stated = own or last_stated
        above[line] = last_stated
    doubtful = [one for one in entries if not getattr(one, what) and above[one.line] != default]
    if not doubtful:
        return
    # If filling down would give a series two rates for a week, an empty cell can only be the default.
    taken = {_subject(entry) for entry in entries}
    if taken.isdisjoint(_subject(entry, **{what: above[entry.line]}) for entry in doubtful):
        line = doubtful[0].line
        raise Refusal(
            f"Line {line} has no {what}, so it could be {default!r} or, as above it, {above[line][:40]!r}. "
            f"Fill it in on every row, or give the {what} of the empty cells (--{what})."
        )


def _subject(entry: Entry, **changed: Any) -> Entry:
    """What it is the rate of."""
    return entry._replace(line=0, rate=0, has_percent_sign=False, **changed)


def not_read(what: str, names: Iterable[str]) -> tuple[str, ...]:
    """A note on what a reader passed over, if there is any."""
    found = sorted(set(names))
    return (f"These {what} were not read: {', '.join(found)[:300]}.",) if found else ()
