"""Seven seasons of made-up illness in the paper's three regions, and one media scare."""

from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property

import numpy as np

from surveillance.arrays import Floats, Ints
from surveillance.weeks import PUBLICATION_DELAY, WeekSystem

SEED = 2010
POST_DAYS = 40 * 7
EARLIER_SEASONS = 6
BASELINE = 6  # Per 100,000.
# How many days late each region's waves come, and how high they are.
REGIONS = {"south-england": (-3, 1.1), "central-england-wales": (0, 1.0), "north-england": (6, 0.85)}
# Days before today, height and width. The second is still on its way up.
RECENT_WAVES = ((205, 55, 24), (-8, 85, 30))
SCARE_DAYS_AGO, SCARE_WIDTH = 95, 7


def _bump(days: Ints, centre: float, width: float) -> Floats:
    bump: Floats = np.exp(-(((days - centre) / width) ** 2))
    return bump


@dataclass(frozen=True)
class Epidemic:
    today: date

    @property
    def post_days(self) -> Ints:
        """The 40 weeks that end yesterday."""
        return np.arange(-POST_DAYS, 0) + self.today.toordinal()

    @property
    def season_week(self) -> int:
        """The waves follow today's date, not the winter, so the seasons must too."""
        return min((self.today - timedelta(weeks=14)).isocalendar().week, 52)

    @cached_property
    def _waves(self) -> list[tuple[float, float, float]]:
        random, now = np.random.default_rng(SEED), self.today.toordinal()
        earlier = [
            (now - 365 * years + random.uniform(-15, 25), random.uniform(45, 120), random.uniform(26, 38))
            for years in range(1, EARLIER_SEASONS + 1)
        ]
        return earlier + [(now - ago, height, width) for ago, height, width in RECENT_WAVES]

    def rate(self, region: str, days: Ints) -> Floats:
        """The true rate. Scotland and Northern Ireland follow the north."""
        delay, size = REGIONS.get(region, REGIONS["north-england"])
        waves = [height * _bump(days - delay, peak, width) for peak, height, width in self._waves]
        rate: Floats = BASELINE + size * np.sum(waves, 0)
        return rate

    def scare(self, days: Ints) -> Floats:
        """From 0 to 1: how much the news makes people talk. It makes nobody ill."""
        return _bump(days, self.today.toordinal() - SCARE_DAYS_AGO, SCARE_WIDTH)

    def report(self) -> bytes:
        """The noisy weekly rates that would be public by today, in the plain form."""
        random = np.random.default_rng(SEED)
        last = WeekSystem.ISO.start_of(self.today - timedelta(PUBLICATION_DELAY + 6))
        starts = [last - timedelta(weeks=n) for n in range(52 * EARLIER_SEASONS + 26)]
        lines = ["region,week_start,rate,unit,scheme"]
        for region in REGIONS:
            for start in reversed(starts):
                rate = self.rate(region, start.toordinal() + np.arange(7)).mean() * random.lognormal(0, 0.05)
                lines.append(f"{region},{start},{rate:.1f},per_100k,simulated")
        return "\n".join(lines).encode()
