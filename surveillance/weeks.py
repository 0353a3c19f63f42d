"""The two ways in which health agencies cut the year into weeks."""

import calendar
from datetime import date, timedelta
from enum import StrEnum
from functools import cache

from epiweeks import Week

from surveillance.errors import Refusal

# A report without a date is taken to appear this many days after its last week ends.
PUBLICATION_DELAY = 6
UNIX_DAY_ZERO = date(1970, 1, 1).toordinal()
SECONDS_A_DAY = 86_400
# The week in which a flu season starts.
NORTHERN_SEASON_WEEK = 40
SOUTHERN_SEASON_WEEK = 14


class WeekSystem(StrEnum):
    ISO = "iso"
    MMWR = "mmwr"

    @property
    def first_weekday(self) -> int:
        return calendar.MONDAY if self is WeekSystem.ISO else calendar.SUNDAY

    @property
    def description(self) -> str:
        return "ISO, Monday to Sunday" if self is WeekSystem.ISO else "MMWR, Sunday to Saturday"

    def start_of(self, day: date) -> date:
        return day - timedelta((day.weekday() - self.first_weekday) % 7)

    @cache
    def numbered(self, year: int, week: int) -> date:
        """The first day of a numbered week."""
        try:
            return Week(year, week, "iso" if self is WeekSystem.ISO else "cdc").startdate()
        except ValueError:
            raise Refusal(f"{year} has no {self.name} week {week}.") from None


def week_end(start: date) -> date:
    return start + timedelta(6)


def week_start_of(end: int) -> date:
    """The first day of the week whose last day has this ordinal, by which the models name weeks."""
    return date.fromordinal(end) - timedelta(6)
