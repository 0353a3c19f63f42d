"""A region's weekly official rates, and which of them were known at a given time."""

from dataclasses import dataclass
from datetime import date
from typing import NamedTuple, Self

import numpy as np

from surveillance.arrays import Floats, Ints, Mask
from surveillance.weeks import PUBLICATION_DELAY

# A publication that brings more new weeks than this is an archive. It does not tell when each was first out.
ARCHIVE_WEEKS = 8
NEVER = date.max.toordinal()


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

    def between(self, first: date, last: date) -> Self:
        """The weeks that end on these days or between them."""
        return self[(self.ends >= first.toordinal()) & (self.ends <= last.toordinal())]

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

    def as_they_stood(self) -> Self:
        """Every edition with the day from which an estimate of the past may use it.

        A real date is kept. A week without one counts as out after the usual delay, in its latest form.
        An undated revision of a week that has real dates serves only the present.
        """
        is_first = np.diff(self.ends, prepend=-1) != 0
        dates, new_weeks = np.unique(self.published[is_first], return_counts=True)
        from_archive = is_first & np.isin(self.published, dates[new_weeks > ARCHIVE_WEEKS])
        is_real = ~np.isnan(self.published) & ~from_archive
        days = np.where(is_real, self.published, self._assumed_days(is_real))
        # An edition that is replaced on or before its own day was never in use.
        order = self.ends * (NEVER + 1.0) + days
        next_earliest = np.minimum.accumulate(np.append(order, np.inf)[:0:-1])[::-1]
        used = order < next_earliest
        return type(self)(self.ends[used], self.values[used], days[used])

    def _assumed_days(self, is_real: Mask) -> Ints:
        follows_real = np.maximum.accumulate(np.where(is_real, self.ends, 0)) == self.ends
        return np.where(follows_real, NEVER, self.ends + PUBLICATION_DELAY)

    def published_by(self, day: int) -> Self:
        """What a site would have held at the end of that day."""
        is_real = ~np.isnan(self.published)
        out = np.where(is_real, self.published, self._assumed_days(is_real)) <= day
        return type(self)(self.ends[out], self.values[out], self.published[out])

    def first_releases(self) -> Self:
        """Each week as it first came out, unless a later week was out before it. All must have dates."""
        rows = np.flatnonzero(np.diff(self.ends, prepend=-1))
        published = self.published[rows]
        rows = rows[published <= np.minimum.accumulate(published[::-1])[::-1]]
        return type(self)(self.ends[rows], self.values[rows], self.published[rows])

    def last_week_by(self, days: Ints) -> Ints:
        """The last day of the latest week that had ended and been published by each day, or 0."""
        out_from = np.maximum(self.published, self.ends + 1)
        order = np.argsort(out_from)
        latest: Ints = np.append(0, np.maximum.accumulate(self.ends[order]))
        return latest[np.searchsorted(out_from[order], days, "right")]

    def standing(self, ends: Ints, days: Floats) -> Floats:
        """The rate of each week as it stood on each day, or NaN. The editions must all have dates."""
        if not len(self.ends):
            return np.full(ends.shape, np.nan)
        order = self.ends * (NEVER + 1.0) + self.published
        rows = np.searchsorted(order, ends * (NEVER + 1.0) + days, "right") - 1
        return np.where((rows >= 0) & (self.ends[rows] == ends), self.values[rows], np.nan)


def population_mean(parts: list[Editions], populations: list[int], needed: float) -> Editions:
    """The parts' weighted mean, for the weeks in which parts with `needed` people between them report.

    It has an edition for each day on which one of theirs came out.
    """
    dated = [part.as_they_stood() for part in parts]
    weeks, days = np.unique(np.concatenate([[part.ends, part.published] for part in dated], axis=1), axis=1)
    ends = weeks.astype(np.int64)
    values = np.array([part.standing(ends, days) for part in dated])
    weights = np.array(populations, float)[:, None] * ~np.isnan(values)
    whole = weights.sum(0) >= needed
    means = np.nansum(values * weights, 0)[whole] / weights.sum(0)[whole]
    if all(np.isnan(part.published).all() for part in parts):
        days[:] = np.nan
    return Editions(ends[whole], means, days[whole])
