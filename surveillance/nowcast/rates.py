"""A region's weekly official rates, and which of them were known at a given time."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from surveillance.arrays import Floats, Ints, Mask


class Cutoff(NamedTuple):
    """What may be known: weeks that ended by `last_day`, in the editions published by `as_of`."""

    last_day: int
    as_of: int | None = None  # None takes the latest editions.


@dataclass(frozen=True)
class Rates:
    ends: Ints  # The last day of each week, ascending.
    values: Floats

    def __len__(self) -> int:
        return len(self.ends)

    def __getitem__(self, rows: Mask | slice) -> Self:
        return type(self)(self.ends[rows], self.values[rows])

    def at(self, ends: Ints) -> Floats:
        """The rates of the weeks that end on these days, NaN where there is none."""
        if not len(self):
            return np.full(ends.shape, np.nan)
        rows = np.searchsorted(self.ends, ends).clip(max=len(self) - 1)
        return np.where(self.ends[rows] == ends, self.values[rows], np.nan)

    def rolling(self, days: Ints) -> Floats:
        """The rate over the 7 days up to each day, from the one or two weeks that they lie in."""
        short = (self.ends[0] - days) % 7
        later = self.at(days + short)
        return np.where(short, later + (self.at(days + short - 7) - later) * short / 7, later)

    def daily(self, days: Ints) -> Floats:
        """Each rate spread over its 7 days, then a centred 7-point mean (Lampos et al. 2010, section 3).

        Beside a missing week, the mean is over the days that have a rate.
        """
        window = days[:, None] + np.arange(-3, 4)
        spread = self.at(window + (self.ends[0] - window) % 7)
        known = ~np.isnan(spread)
        return np.where(known[:, 3], np.nansum(spread, 1) / known.sum(1).clip(1), np.nan)


@dataclass(frozen=True)
class Editions:
    """Every published value of every week, ordered by week and then from superseded to current."""

    ends: Ints
    values: Floats
    published: Floats  # A day, or NaN where the date is only a guess.

    def known(self, cutoff: Cutoff | None = None) -> Rates:
        rows = np.ones(len(self.ends), bool) if cutoff is None else self.ends <= cutoff.last_day
        if cutoff is not None and cutoff.as_of is not None:
            rows &= self.published <= cutoff.as_of
        ends, values = self.ends[rows], self.values[rows]
        return Rates(ends, values)[np.diff(ends, append=-1) != 0]


def population_mean(parts: list[Editions], populations: list[int], needed: float) -> Editions:
    """The parts' weighted mean, for the weeks in which parts with `needed` people between them report."""
    latest = [part.known() for part in parts]
    ends = np.unique(np.concatenate([rates.ends for rates in latest]))
    values = np.array([rates.at(ends) for rates in latest])
    weights = np.array(populations, float)[:, None] * ~np.isnan(values)
    whole = weights.sum(0) >= needed
    means = np.nansum(values * weights, 0)[whole] / weights.sum(0)[whole]
    return Editions(ends[whole], means, np.full(whole.sum(), np.nan))
