"""The many ways in which a table says which week a row is for."""

import re
from collections import defaultdict
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from surveillance.errors import Refusal
from surveillance.readers.dates import FIRST_YEAR, LAST_YEAR
from surveillance.readers.table import Table
from surveillance.weeks import NORTHERN_SEASON_WEEK, WeekSystem, week_end

WEEK = "week|weeknumber|weekno|weeknum|wk|isoweek|epiweek|mmwrweek|yearweek|weeks"
START = "weekstart|weekstarting|weekstartdate|weekcommencing|weekbeginning|startdate|wc"
END = "weekend|weekending|weekenddate|weekendingdate|enddate"
ANY = f"{WEEK}|{START}|{END}|date"
WORD_FOR_WEEK = "(?:week|wk|w) ?"
# Software that took a week for a number may have saved it with decimals. A star marks it as provisional.
WEEK_SPELLINGS = [
    re.compile(rf"{spelling}(?:[.,]0+)?[*†]*", re.IGNORECASE)
    for spelling in (
        rf"(?:{WORD_FOR_WEEK})?(?P<week>\d\d?)",
        rf"(?P<year>\d{{4}})(?:[-/ ]?{WORD_FOR_WEEK}|[-/ ]|(?=\d\d))(?P<week>\d\d?)",
        rf"{WORD_FOR_WEEK}(?P<week>\d\d?)(?:[-/ ]|, )(?P<year>\d{{4}})",  # 05/2024 may be a month.
    )
]
SEASON = re.compile(r"(\d{4}) ?(?:[-/–_]|to) ?(\d{4}|\d{2})")
# A season's table may start this long before the season itself: in the north, in week 27 for week 40.
LEAD_WEEKS = 13
FIRST_SEASON_WEEK = NORTHERN_SEASON_WEEK - LEAD_WEEKS
LEAP_WEEK = 53
# A week number that falls by more than this is in the next year, rather than out of order. A season's
# table may leave out its summer, so there a smaller fall will do.
FALL_INTO_NEXT_YEAR = 26
FALL_WITHIN_SEASON = 13


class When(NamedTuple):
    start: date | None = None
    end: date | None = None
    year: float | None = None
    week: float | None = None
    day: date | None = None  # Its first or its last.

    @property
    def is_dated(self) -> bool:
        """Whether it says more than a bare week number."""
        return bool(self.year or self.start or self.end or self.day)


class SeriesSeason(NamedTuple):
    """The rows of one series in one season."""

    season: int  # The year in which it starts, or 0 if that is not known.
    first_week: int = FIRST_SEASON_WEEK
    series: tuple[str, ...] = ()


def spelt_week(cell: str) -> re.Match[str] | None:
    """For a week's number, with or without its year."""
    return next(filter(None, (spelling.fullmatch(cell) for spelling in WEEK_SPELLINGS)), None)


def year_and_week(cell: str) -> tuple[int | None, int | None]:
    if not cell:
        return None, None
    if not (match := spelt_week(cell)):
        raise Refusal(f"{cell[:40]!r} is not a week. Write weeks like 5 or 2024-W05.")
    year = match.groupdict().get("year")
    return int(year) if year else None, int(match["week"])


def season_of(label: str) -> int | None:
    """The first year of "2017/18" or "2017 to 2018"."""
    match = SEASON.fullmatch(label)
    return int(match[1]) if match and (int(match[1]) + 1 - int(match[2])) % 100 == 0 else None


def read_weeks(table: Table) -> list[When]:
    """As far as the table states them, for a table of one series in the north."""
    return in_seasons(stated_weeks(table), [SeriesSeason(season) for season in stated_seasons(table)])


def stated_weeks(table: Table) -> list[When]:
    """A year that is written once holds for the rows below."""
    first = next(filter(None, table.texts(WEEK)), "")
    numbered = not first or spelt_week(first)
    weeks = table.parsed(WEEK, year_and_week) if numbered else [(None, None)] * len(table.rows)
    days = table.dates("date" if numbered else WEEK)
    found = []
    year = None
    previous = 0
    columns = table.dates(START), table.dates(END), table.numbers("year|isoyear")
    for (own_year, week), day, start, end, stated in zip(weeks, days, *columns, strict=True):
        if stated is None and year and week and week < previous - FALL_INTO_NEXT_YEAR:
            year += 1
        year = stated or year
        previous = week or previous
        found.append(When(start, end, own_year or year, week, day))
    return found


def stated_seasons(table: Table) -> list[int]:
    """0 where there is none. A season that is written once holds for the rows below."""
    seasons = table.parsed("season", _stated_season)
    for n in range(1, len(seasons)):
        seasons[n] = seasons[n] or seasons[n - 1]
    return seasons


def earliest_week(season_week: int) -> int:
    """With which a table of a region's season may start. In the south it is 1: a season lies in one year."""
    return max(1, season_week - LEAD_WEEKS)


def in_seasons(weeks: list[When], seasons: list[SeriesSeason]) -> list[When]:
    """Each row is dated among those of its own series and season, as the next series starts again."""
    rows = defaultdict(list)
    for number, own in enumerate(seasons):
        if own.season:
            rows[own].append(number)
    found = list(weeks)
    for own, numbers in rows.items():
        dated = in_season([weeks[number] for number in numbers], own.season, own.first_week)
        for number, when in zip(numbers, dated, strict=True):
            found[number] = when
    return found


def _stated_season(cell: str) -> int:
    """0 for an empty cell."""
    season = int(cell) if cell.isdecimal() and len(cell) == 4 else season_of(cell)
    if cell and not season:
        raise Refusal(f"{cell[:40]!r} is not a season, such as 2023/24.")
    return season or 0


def in_season(weeks: list[When], season: int, first_week: int = FIRST_SEASON_WEEK) -> list[When]:
    """Gives a year to bare week numbers. A list that starts in its first year turns it where it wraps."""
    numbers = [when.week for when in weeks if when.week]
    starts_in_first_year = bool(numbers) and numbers[0] >= first_week
    found = []
    year = season
    previous = 0.0
    for when in weeks:
        if when.week and not when.is_dated:
            if not starts_in_first_year:
                year = season if when.week >= first_week else season + 1
            elif when.week < previous - FALL_WITHIN_SEASON:
                year += 1
            previous = when.week
            when = when._replace(year=year)
        found.append(when)
    return found


def up_to(weeks: list[When], published: date) -> list[When]:
    """Gives a year to bare ISO week numbers, counting back from a report's date."""
    latest = WeekSystem.ISO.start_of(published)
    year, following, _ = latest.isocalendar()
    if published == week_end(latest):  # A report of a Sunday may hold that very week.
        following += 1
    found = []
    for when in reversed(weeks):
        if when.week:
            if when.week >= following:
                year -= 1
            following = int(when.week)
            when = when._replace(year=year)
        found.append(when)
    return found[::-1]


@lru_cache(maxsize=8192)
def week_start(system: WeekSystem, when: When) -> date:
    """The first day of the week, if all the ways in which it is given agree."""
    start, end, year, week, first_or_last = when
    if first_or_last and _is_last_day(system, first_or_last):
        end = first_or_last
    elif first_or_last:
        start = first_or_last
    if start and system.start_of(start) != start:
        raise Refusal(f"A week cannot start on {start:%A} {start}: here weeks are {system.description}.")
    if end and not _is_last_day(system, end):
        raise Refusal(f"A week cannot end on {end:%A} {end}: here weeks are {system.description}.")
    starts = {system.start_of(day) for day in (start, end) if day}
    if week is not None and year is not None:
        starts.add(_numbered(system, year, week))
    elif week is not None and not starts:
        raise Refusal("The file gives week numbers but no year. Give the season's first year (--season).")
    if len(starts) != 1:
        raise Refusal("The dates and the week number disagree." if starts else "This rate has no week.")
    return starts.pop()


def _is_last_day(system: WeekSystem, day: date) -> bool:
    return day == week_end(system.start_of(day))


def _numbered(system: WeekSystem, year: float, week: float) -> date:
    are_whole = year % 1 == 0 and week % 1 == 0
    if not (are_whole and FIRST_YEAR <= year <= LAST_YEAR and 1 <= week <= LEAP_WEEK):
        raise Refusal(f"There is no week {week:g} of {year:g}.")
    return system.numbered(int(year), int(week))
