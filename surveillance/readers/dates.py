"""Dates and times as people and spreadsheets write them."""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache

from dateutil import parser

from surveillance.errors import Refusal
from surveillance.weeks import SECONDS_A_DAY

YEAR_LAST = re.compile(r"(\d{1,2})[/.-] ?(\d{1,2})[/.-] ?(\d{4}|\d{2})\b")
# A spreadsheet's number for a date: days since SERIAL_ZERO.
SERIAL = re.compile(r"[2-6]\d{4}([.,]\d+)?")
SERIAL_ZERO = datetime(1899, 12, 30, tzinfo=UTC)
# JavaScript's "GMT+0100 (Central European Time)". dateutil would take that for an hour behind, as POSIX does.
NAMED_OFFSET = re.compile(r"\b(?:GMT|UTC)([+-][\d:]+)(?: \(.*\))?")
# Parsing against two defaults shows whether the text itself gave the year, month and day.
DEFAULTS = (datetime(2000, 1, 1, tzinfo=UTC), datetime(2004, 3, 3, tzinfo=UTC))
FIRST_YEAR = 1950
LAST_YEAR = 2200


def is_day_first(cells: Iterable[str]) -> bool | None:
    """Whether a column of dates like 01/02/2024 has the day first. None if no cell settles it."""
    for cell in cells:
        if (match := YEAR_LAST.match(cell)) and max(int(match[1]), int(match[2])) > 12:
            return int(match[1]) > 12
    return None


def parse_time(cell: str, day_first: bool | None) -> datetime:
    """An aware time. One that states no offset is in UTC."""
    try:
        moment = datetime.fromisoformat(cell)
    except ValueError:
        moment = _parse_spelled(cell, day_first)
    if not FIRST_YEAR <= moment.year <= LAST_YEAR:
        raise Refusal(f"{cell[:40]!r} is not a plausible date.")
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


@lru_cache(maxsize=4096)
def parse_date(cell: str, day_first: bool | None) -> date:
    return parse_time(cell, day_first).date()


def _parse_spelled(cell: str, day_first: bool | None) -> datetime:
    if SERIAL.fullmatch(cell):
        return SERIAL_ZERO + timedelta(seconds=round(float(cell.replace(",", ".")) * SECONDS_A_DAY))
    numeric = YEAR_LAST.match(cell)
    if numeric and day_first is None and int(numeric[1]) != int(numeric[2]):
        raise Refusal(f"{cell!r} could have the day or the month first. Write dates like 2024-01-31.")
    text = NAMED_OFFSET.sub(r"\1", cell[:200])[:80]
    try:
        first, second = (
            parser.parse(text, default=default, dayfirst=bool(numeric and day_first), tzinfos=_offset)
            for default in DEFAULTS
        )
        first.utcoffset()  # Raises on an impossible offset.
    except (ValueError, OverflowError):
        raise Refusal(f"{cell[:40]!r} is not a date.") from None
    if first != second:
        raise Refusal(f"{cell[:40]!r} is not a whole date. Write dates like 2024-01-31.")
    if numeric and first.day != int(numeric[1 if day_first else 2]):
        raise Refusal(f"{cell!r} has its day and month in another order than the dates around it.")
    return first


def _offset(name: str | None, seconds: int | None) -> int:
    if name and seconds is None:
        raise ValueError(f"{name} could be several time zones")
    return seconds or 0
