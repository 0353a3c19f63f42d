"""Flu seasons, and the levels that a season's thresholds define."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import accumulate

import numpy as np

from surveillance.arrays import Floats, Ints
from surveillance.nowcast.rates import Rates
from surveillance.weeks import WeekSystem

LEVELS = ("baseline", "low", "medium", "high", "very high")
# Above the epidemic threshold, where there are no others to grade it by.
ELEVATED = "elevated"
SEASON_WEEKS = 33  # Weeks 40 to 20, in the north.
# A season needs this many reported weeks to count.
MIN_REPORTED = 20
# Thresholds rest on this many earlier seasons.
MIN_SEASONS, MAX_SEASONS = 4, 10


@dataclass(frozen=True)
class Seasons:
    """A season is named for the year in which it starts, and holds until the next one does."""

    weeks: WeekSystem
    first_week: int = 40

    def of(self, day: date) -> int:
        return next(
            year for year in range(day.year + 1, 0, -1) if self.weeks.numbered(year, self.first_week) <= day
        )

    def ends(self, season: int) -> Ints:
        """The last day of each of its weeks."""
        return self.weeks.numbered(season, self.first_week).toordinal() + 6 + 7 * np.arange(SEASON_WEEKS)

    def before(self, season: int, rates: Rates, excluded: Collection[int]) -> dict[int, Floats]:
        """The earlier seasons that thresholds may be drawn from, oldest first."""
        years = range(date.fromordinal(rates.ends[0]).year - 1, season)
        found = {year: rates.at(self.ends(year)) for year in years if year not in excluded}
        return {
            year: v for year, v in found.items() if np.isfinite(v).sum() >= MIN_REPORTED and np.nansum(v) > 0
        }


def level_names(thresholds: Sequence[float]) -> tuple[str, ...]:
    """For the epidemic, medium, high and very high thresholds, or for the first alone."""
    return (LEVELS[0], ELEVATED) if len(thresholds) == 1 else LEVELS


def level(rate: float, thresholds: Sequence[float]) -> str:
    """A rate on a threshold takes the lower level."""
    passed = sum(rate > limit for limit in accumulate(thresholds, max))
    return level_names(thresholds)[passed]


def severity(name: str) -> int:
    """Puts levels in order. All that is known of an elevated rate is that it is at least low."""
    return 1 if name == ELEVATED else LEVELS.index(name)
