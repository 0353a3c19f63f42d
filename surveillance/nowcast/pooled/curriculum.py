"""When the shared fit is remade, and which rows it then learns from."""

from collections.abc import Iterator
from datetime import date

import numpy as np

from surveillance.arrays import Ints
from surveillance.nowcast.pooled.columns import runs, take
from surveillance.nowcast.pooled.design import rounded
from surveillance.nowcast.pooled.family import Family
from surveillance.nowcast.pooled.features import HORIZONS
from surveillance.nowcast.pooled.shared_fit import Examples
from surveillance.nowcast.rates import NEVER

# Between the northern seasons. Monthly fits were no more accurate.
FIT_MONTH = 9
# A young site cannot wait for that. It refits once it has this many weeks, and whenever they have doubled.
FIRST_FIT_WEEKS, GROWTH = 6, 2
TRAINING_DAYS = 15 * 365
HALF_LIFE_DAYS = 20 * 365
# Errors matter in the rate's own unit, so training leans towards high weeks: by this power of the rate.
HIGH_WEEK_POWER = 0.3
# A family's weight grows with this power of its rows, so that a new indicator is heard beside an old one.
FAMILY_POWER = 0.7
# A series has little of a scale in its first weeks, so they count for less.
SETTLING_WEEKS = 20
# On the common scale, where a usual wave rises by 1.
MAX_CHANGE = 1.5


def fit_days(released: Ints) -> Ints:
    """From the days on which each week of each series first came out. Later ones change no earlier day."""
    released = np.sort(released[released < NEVER])
    years = range(date.fromordinal(released[0]).year, date.fromordinal(released[-1]).year + 2)
    fixed = {date(year, FIT_MONTH, 1).toordinal() for year in years}
    candidates = sorted(fixed.union(released.tolist()))
    days, fitted_on = [], 0
    for day, weeks in zip(candidates, np.searchsorted(released, candidates, "right").tolist(), strict=True):
        if weeks >= FIRST_FIT_WEEKS and (weeks >= GROWTH * fitted_on or (day in fixed and weeks > fitted_on)):
            days.append(day)
            fitted_on = weeks
    return np.array(days, np.int64)


def examples(family: Family, day: int) -> Iterator[Examples]:
    """Each origin as it looked when it came out, and the changes that followed as they stood on `day`."""
    archive = family.archive
    origins, released = archive.releases
    rows = np.flatnonzero((released <= day) & (origins > day - TRAINING_DAYS))
    if not len(rows):
        return
    design, owners = family.at_release(rows), archive.released_by[rows]
    later = archive.standing(owners[:, None], origins[rows, None] + 7 * HORIZONS, day)
    changes = rounded((design.scale.levels(later) - design.level).clip(-MAX_CHANGE, MAX_CHANGE))
    height = design.scale.heights(design.scale.rates(design.level))[:, 0]
    recency = 0.5 ** ((day - origins[rows]) / HALF_LIFE_DAYS)
    weights = height**HIGH_WEEK_POWER * recency * len(rows) ** (FAMILY_POWER - 1)
    for owner, own in runs(owners):
        settled = np.minimum(np.arange(1, len(weights[own]) + 1) / SETTLING_WEEKS, 1)
        yield Examples(family.profiles[owner], take(design, own), changes[own], weights[own] * settled)
