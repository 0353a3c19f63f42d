"""Made-up tests, hospital figures and age bands that go with the made-up epidemic."""

from collections.abc import Iterator

import numpy as np

from surveillance.arrays import Floats, Ints
from surveillance.indicators import ALL_AGES, Unit
from surveillance.simulation.epidemic import BASELINE, REGIONS, Epidemic

WEEKS = 2 * 52
ADMISSION_WEEKS = 4 * 52 + 30  # Far enough back to have a level.
# Each flu series adds seconds to the demo's first refresh, so not every region has hospital figures.
WITH_ADMISSIONS = ("south-england", "north-england")
WITH_EMERGENCY_VISITS = ("south-england",)
# In days.
ADMISSION_LAG = 4
RSV_LEAD = 35
COVID_PERIOD = 170
# How hard flu hits each band, against all ages, and how many days early.
AGES = {"0-4": (1.5, 2), "5-14": (1.3, 9), "15-44": (1.0, 0), "45-64": (0.85, -3), "65+": (0.7, -9)}
NOISE = 0.06

Curve = tuple[str, str, Unit, Floats]  # With its indicator, its ages and its unit.


def indicators_report(epidemic: Epidemic) -> bytes:
    """The weeks that would be public by today, in the plain form."""
    random = np.random.default_rng(epidemic.seed)
    starts = epidemic.reported_weeks(ADMISSION_WEEKS)
    middles = np.array([start.toordinal() + 3 for start in starts])
    lines = ["region,indicator,age,week_start,rate,unit,scheme"]
    for region in REGIONS:
        for indicator, age, unit, values in _curves(epidemic, region, middles):
            noisy = values * random.lognormal(0, NOISE, len(values))
            for start, value in zip(starts[-len(values) :], noisy, strict=True):
                lines.append(f"{region},{indicator},{age},{start},{value:.2f},{unit},simulated")
    return "\n".join(lines).encode()


def _curves(epidemic: Epidemic, region: str, every_week: Ints) -> Iterator[Curve]:
    def flu(days: Ints) -> Floats:
        """The illness above the baseline, which other viruses cause."""
        return epidemic.rate(region, days) - BASELINE

    days = every_week[-WEEKS:]
    rsv = flu(days + RSV_LEAD)
    covid = 1 - np.sin(2 * np.pi * (days - epidemic.today.toordinal()) / COVID_PERIOD)
    yield "flu-positivity", ALL_AGES, Unit.PERCENT, 1 + 50 * flu(days) / (flu(days) + 60)
    yield "rsv-positivity", ALL_AGES, Unit.PERCENT, 0.5 + 22 * rsv / (rsv + 60)
    yield "covid-positivity", ALL_AGES, Unit.PERCENT, 2 + 3.5 * covid
    for age, (size, lead) in AGES.items():
        yield "ili", age, Unit.PER_100K, size * epidemic.rate(region, days + lead)
    if region in WITH_ADMISSIONS:
        yield "flu-admissions", ALL_AGES, Unit.PER_100K, 0.2 + 0.14 * flu(every_week - ADMISSION_LAG)
        yield "rsv-admissions", ALL_AGES, Unit.PER_100K, 0.1 + 0.05 * rsv
        yield "covid-admissions", ALL_AGES, Unit.PER_100K, 0.8 + 1.2 * covid
    if region in WITH_EMERGENCY_VISITS:
        yield "flu-ed-visits", ALL_AGES, Unit.PERCENT, 0.1 + 0.05 * flu(days)
        yield "rsv-ed-visits", ALL_AGES, Unit.PERCENT, 0.05 + 0.012 * rsv
        yield "covid-ed-visits", ALL_AGES, Unit.PERCENT, 0.3 + 0.4 * covid
