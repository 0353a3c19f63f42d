"""What a report reader hands over: rates as the file states them, before any is checked."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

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
        unsaid = {entry.line for entry in entries if not entry.indicator}
        _check_gaps(table, "indicator", indicators, unsaid, default=DEFAULT_INDICATOR.code)
    if not options.age:
        unsaid = {entry.line for entry in entries if not entry.age}
        _check_gaps(table, "age", [band_spelt(age) or age for age in ages], unsaid, default=ALL_AGES)


def _check_gaps(table: Table, what: str, stated: list[str], unsaid: set[int], *, default: str) -> None:
    above = default
    for line, own in zip(table.lines, stated, strict=True):
        above = own or above
        if line in unsaid and above != default:
            raise Refusal(
                f"Line {line} has no {what}, so it could be {default!r} or, as above it, {above[:40]!r}. "
                f"Fill it in on every row, or give the {what} of the empty cells (--{what})."
            )


def not_read(what: str, names: Iterable[str]) -> tuple[str, ...]:
    """A note on what a reader passed over, if there is any."""
    found = sorted(set(names))
    return (f"These {what} were not read: {', '.join(found)[:300]}.",) if found else ()
