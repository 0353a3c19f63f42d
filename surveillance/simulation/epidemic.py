"""Seven seasons of made-up illness in the paper's three regions, and one media scare.

The figures are measured on real series, and are not to be tuned to suit a model.
"""

from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from itertools import product

import numpy as np

from surveillance.arrays import Floats, Ints
from surveillance.weeks import PUBLICATION_DELAY, WeekSystem, week_end

SEED = 2010
POST_DAYS = 40 * 7
EARLIER_SEASONS = 6
REPORTED_WEEKS = 52 * EARLIER_SEASONS + 26
# How many days late each region's waves come, and how high they are.
REGIONS = {"south-england": (-3, 1.1), "central-england-wales": (0, 1.0), "north-england": (6, 0.85)}
SCARE_DAYS_AGO = 95
SCARE_WIDTH = 7
# So far into its season is today.
WEEKS_INTO_SEASON = 14

# England's RCGP rates per 100,000, in the 16 seasons from 2004/05 to 2022/23 that had no pandemic.
BASELINE = 4.8
PEAK_SPREAD = 26  # In days.
USUAL_HEIGHT = 18  # Above the baseline.
HEIGHT_SPREAD = 0.65  # The standard deviation of its logarithm.
USUAL_WIDTH = 33  # That is 55 days at half the height.
WIDTH_SPREAD = 0.33
WEEKLY_NOISE = 0.10
# This winter is as high and long as 2017/18, and still on its way up. A wave out of season, like that of
# summer 2009 but of the usual size, gives the posts an earlier rise and fall.
USUAL_PEAK_IN = 16
RECENT_WAVES = ((-205, USUAL_HEIGHT, USUAL_WIDTH), (8, 48, 29))  # Days from today, height and width.

# CDC's rates for its ten regions, 2014 to 2017: how far an edition is from the final rate on average, by the
# weeks since the first. That appears six days after its week.
REVISIONS = {0: 0.144, 1: 0.084, 2: 0.065, 4: 0.045, 8: 0}


def _bump(days: Ints, centre: float, width: float) -> Floats:
    bump: Floats = np.exp(-(((days - centre) / width) ** 2))
    return bump


@dataclass(frozen=True)
class Epidemic:
    today: date
    seed: int = SEED

    @property
    def post_days(self) -> Ints:
        """The 40 weeks that end yesterday."""
        return np.arange(-POST_DAYS, 0) + self.today.toordinal()

    @property
    def season_week(self) -> int:
        """The waves follow today's date, not the winter, so the seasons must too."""
        return min((self.today - timedelta(weeks=WEEKS_INTO_SEASON)).isocalendar().week, 52)

    def reported_weeks(self, count: int) -> list[date]:
        """The first days of the last weeks that would be public by today, oldest first."""
        last = WeekSystem.ISO.start_of(self.today - timedelta(PUBLICATION_DELAY + 6))
        return [last - timedelta(weeks=back) for back in reversed(range(count))]

    @cached_property
    def _waves(self) -> list[tuple[float, float, float]]:
        random = np.random.default_rng(self.seed)
        now = self.today.toordinal()
        earlier = [
            (
                random.normal(now + USUAL_PEAK_IN - 365 * years, PEAK_SPREAD),
                USUAL_HEIGHT * random.lognormal(0, HEIGHT_SPREAD),
                USUAL_WIDTH * random.lognormal(0, WIDTH_SPREAD),
            )
            for years in range(1, EARLIER_SEASONS + 1)
        ]
        return earlier + [(now + days, height, width) for days, height, width in RECENT_WAVES]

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
        """Each edition of the weekly rates that would be public by today, in the plain form."""
        random = np.random.default_rng(self.seed)

        lines = ["region,week_start,rate,published,unit,scheme"]
        for region, start in product(REGIONS, self.reported_weeks(REPORTED_WEEKS)):
            true_rate = self.rate(region, start.toordinal() + np.arange(7)).mean()
            final = true_rate * random.lognormal(0, WEEKLY_NOISE)
            error = random.laplace()  # Real revisions are mostly small, and now and then large.
            for weeks, size in REVISIONS.items():
                published = week_end(start) + timedelta(days=PUBLICATION_DELAY, weeks=weeks)
                if published <= self.today:
                    rate = final * np.exp(size * error)
                    lines.append(f"{region},{start},{rate:.1f},{published},per_100k,simulated")
        return "\n".join(lines).encode()
