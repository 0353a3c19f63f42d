"""The value itself. Its level and direction are derived from its numbers, so they cannot disagree."""

from dataclasses import dataclass, replace
from datetime import date
from enum import StrEnum
from functools import cached_property
from typing import Any, TypeVar

from surveillance.figures import shown
from surveillance.indicators import INDICATORS, Indicator, Unit
from surveillance.nowcast.pooled.scale import WILD
from surveillance.nowcast.schedule import MAX_LIVE_AGE
from surveillance.nowcast.seasons import level

# An estimate is called rising or falling from this chance on.
LIKELY = 0.7
# Official rates that differ by less than this share count as level.
NOISE = 0.05
# A weekly report is due six days after its week, and so is 13 days old before the next. This allows two more.
REPORT_DUE_DAYS = 15
# An estimate has followed a jump in the reports if its likely range reaches this share of it.
FOLLOWED_SHARE = 0.5
# Results this old are a record of the past, rather than a live site that has fallen behind.
ARCHIVE_DAYS = 90

# Counts are whole numbers, and must stay so on their way through JSON.
Number = int | float


def in_unit(value: float, unit: str) -> Number:
    """There is no half of an admission."""
    return round(value) if unit == Unit.COUNT else value


class Direction(StrEnum):
    RISING = "rising"
    FALLING = "falling"
    UNCLEAR = "no clear change"


@dataclass(frozen=True)
class Reading:
    """The rate over the 7 days up to `day`."""

    day: date
    value: Number
    official: bool = False
    lower95: Number | None = None
    upper95: Number | None = None

    def could_be(self, value: float) -> bool:
        if self.lower95 is None or self.upper95 is None:
            return True
        return self.lower95 <= value <= self.upper95


@dataclass(frozen=True)
class WeekAhead:
    week_end: date
    horizon: int
    lower95: Number
    lower50: Number
    median: Number
    upper50: Number
    upper95: Number
    proven: bool  # False where forecasts this far ahead have not beaten repeating the last report.


Part = TypeVar("Part", Reading, WeekAhead)


def _whole(part: Part) -> Part:
    rounded: dict[str, Any] = {
        name: round(value) for name, value in vars(part).items() if isinstance(value, float)
    }
    return replace(part, **rounded)


@dataclass(frozen=True)
class SeasonOutlook:
    """Each part is None, or empty, unless it has beaten going by earlier seasons alone."""

    week_end: date  # Of the last report.
    onset: date | None
    rank: tuple[int, int] | None  # That week is above the same week in so many of so many earlier seasons.
    peak_passed: float | None
    peak_week: tuple[date, date, date] | None  # The median, within its 80% range.
    peak_height: tuple[Number, Number, Number] | None
    reach: dict[str, float]  # The chance of reaching each level.


@dataclass(frozen=True, kw_only=True)
class Situation:
    """The record stores it as JSON, so a new field needs a default."""

    today: date
    indicator: str
    unit: str
    scheme: str
    population: int  # Behind a count. Otherwise, or if it is not known, 0.
    now: Reading  # The number that leads.
    before: Reading | None  # A week earlier, as it is known today.
    estimate: Reading  # The latest. It leads unless an official rate is as recent.
    aided: bool  # Web signals have a part in the estimate.
    proven_chance: float | None  # The model's chance of a rise, where such calls have a good record.
    reports: tuple[Reading, ...]  # The latest official weeks, oldest first.
    limits: tuple[float, ...] | None
    ahead: tuple[WeekAhead, ...] = ()
    outlook: SeasonOutlook | None = None

    def in_whole_numbers(self) -> "Situation":
        """For counts of people."""
        outlook = self.outlook
        if outlook and outlook.peak_height:
            lower, likeliest, upper = map(round, outlook.peak_height)
            outlook = replace(outlook, peak_height=(lower, likeliest, upper))
        return replace(
            self,
            now=_whole(self.now),
            before=self.before and _whole(self.before),
            estimate=_whole(self.estimate),
            reports=tuple(map(_whole, self.reports)),
            ahead=tuple(map(_whole, self.ahead)),
            outlook=outlook,
        )

    @property
    def measure(self) -> Indicator:
        return INDICATORS[self.indicator]

    @cached_property
    def unit_label(self) -> str:
        return self.measure.units.get(self.unit, "")

    @property
    def per_100k(self) -> float | None:
        """Of a count, so that regions can be compared."""
        return self.now.value / self.population * 100_000 if self.population else None

    @property
    def last_report(self) -> Reading | None:
        return self.reports[-1] if self.reports else None

    @property
    def days_since_report(self) -> int:
        """From the end of the last official week to the end of the leading number's."""
        return (self.now.day - self.last_report.day).days if self.last_report else 0

    @cached_property
    def report_is_late(self) -> bool:
        return self.days_since_report >= REPORT_DUE_DAYS

    @cached_property
    def report_is_doubted(self) -> bool:
        """The last is many times any before it, as with a slipped decimal point, and is not followed."""
        if len(self.reports) < 2:
            return False
        *earlier, last = self.reports
        is_wild = last.value > WILD * max(report.value for report in earlier) > 0
        return is_wild and (self.estimate.upper95 or self.estimate.value) < FOLLOWED_SHARE * last.value

    @property
    def is_stale(self) -> bool:
        return (self.today - self.now.day).days > MAX_LIVE_AGE

    @property
    def is_archive(self) -> bool:
        return (self.today - self.now.day).days > ARCHIVE_DAYS

    @property
    def later_weeks(self) -> list[WeekAhead]:
        """The forecasts of weeks that end after the leading number's."""
        return [week for week in self.ahead if week.week_end > self.now.day]

    @property
    def is_all_proven(self) -> bool:
        return all(week.proven for week in self.ahead)

    def level_of(self, reading: Reading | None) -> str:
        return level(reading.value, self.limits) if reading and self.limits else ""

    @cached_property
    def level(self) -> str:
        return self.level_of(self.now)

    @property
    def level_before(self) -> str:
        return self.level_of(self.before)

    @cached_property
    def change(self) -> float:
        """Over the week, in the digits that a reader sees."""
        return shown(self.now.value) - shown(self.before.value) if self.before else 0

    @property
    def _chance_agrees(self) -> bool:
        """The model is sure enough of the change that the numbers show."""
        if self.proven_chance is None or self.change == 0:
            return False
        chance_of_that_way = self.proven_chance if self.change > 0 else 1 - self.proven_chance
        return chance_of_that_way >= LIKELY

    @cached_property
    def direction(self) -> Direction | None:
        if self.before is None or self.report_is_doubted:
            return None
        if self.now.official and self.before.official:
            is_clear = abs(self.change) > NOISE * shown(self.before.value)
        elif self.now.official or self.proven_chance is None or (self.report_is_late and not self.aided):
            return None
        else:
            is_beyond_range = not self.now.could_be(self.before.value)
            is_clear = self.change != 0 and (self._chance_agrees or is_beyond_range)
        if not is_clear:
            return Direction.UNCLEAR
        return Direction.RISING if self.change > 0 else Direction.FALLING

    @property
    def is_moving(self) -> bool:
        return self.direction in (Direction.RISING, Direction.FALLING)

    @property
    def chance_of_rise(self) -> float | None:
        """Only where it bears out the direction that is given."""
        if self.now.official or self.direction is None or self.proven_chance is None:
            return None
        is_unsure = max(self.proven_chance, 1 - self.proven_chance) < LIKELY
        agrees = is_unsure if self.direction is Direction.UNCLEAR else self._chance_agrees
        return self.proven_chance if agrees else None
