"""Series on one grid of weeks, as they stood on any day."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from surveillance.arrays import Floats, Ints
from surveillance.nowcast.rates import NEVER, Editions

# Packs a week and a day into one number that sorts by both.
DAYS = NEVER + 1


class Moments(NamedTuple):
    origins: Ints  # The last day of the latest week that may be read.
    days: Ints  # Editions published by then may be read.

    def distinct(self) -> tuple["Moments", Ints]:
        """Each moment once, and where each of these is among them."""
        keys, places = np.unique(self.origins * DAYS + self.days, return_inverse=True)
        return Moments(keys // DAYS, keys % DAYS), places


class Archive:
    """All the series' weeks must end on one weekday, and all editions must have a day of publication."""

    def __init__(self, series: Sequence[Editions]) -> None:
        self.size = len(series)
        ends = np.concatenate([editions.ends for editions in series])
        published = np.concatenate([editions.published for editions in series]).astype(np.int64)
        owners = np.repeat(np.arange(self.size), [len(editions.ends) for editions in series])
        self._values = np.concatenate([editions.values for editions in series])
        # An empty week at each end stands for all the weeks beyond it.
        self._first_end = int(ends.min()) - 7
        self._weeks = (int(ends.max()) - self._first_end) // 7 + 2
        cells = self._cells(owners, ends)
        self._keys = cells * DAYS + published
        is_first = np.diff(cells, prepend=-1) != 0
        is_last = np.diff(cells, append=-1) != 0

        self._latest = np.full(self.size * self._weeks, np.nan)
        self._latest[cells[is_last]] = self._values[is_last]
        self._earliest = np.full(len(self._latest), np.nan)
        self._earliest[cells[is_first]] = self._values[is_first]
        self._first_day = np.zeros(len(self._latest), np.int64)
        self._first_day[cells[is_first]] = published[is_first]
        self._last_day = np.zeros(len(self._latest), np.int64)
        self._last_day[cells[is_last]] = published[is_last]

        # Each week of each series, on the day on which it first came out.
        self.releases = Moments(ends[is_first], published[is_first])
        self.released_by = owners[is_first]
        self._release_row = np.full(len(self._latest), -1)
        self._release_row[cells[is_first]] = np.arange(len(self.released_by))

    def _cells(self, series: Ints, ends: Ints) -> Ints:
        cells: Ints = series * self._weeks + ((ends - self._first_end) // 7).clip(0, self._weeks - 1)
        return cells

    def standing(self, series: Ints, ends: Ints, days: Ints | int) -> Floats:
        """The rates of these weeks on these days, NaN where none was out. The arguments broadcast."""
        cells, as_of = np.broadcast_arrays(self._cells(series, ends), days)
        rates: Floats = self._latest[cells]
        # Most weeks were final by then, so only the others are searched for.
        changed_since = self._last_day[cells] > as_of
        cells, as_of = cells[changed_since], as_of[changed_since]
        rows = np.searchsorted(self._keys, cells * DAYS + as_of, "right") - 1
        rates[changed_since] = np.where(self._first_day[cells] <= as_of, self._values[rows], np.nan)
        return rates

    def windows(self, moments: Moments, weeks: int) -> Floats:
        """The rates [moments, series, weeks] as they stood, from the origin backwards."""
        return self.standing(*self._grid(moments, weeks), moments.days[:, None, None])

    def first_releases(self, moments: Moments, weeks: int) -> Floats:
        """Like `windows`, with each rate as it first came out."""
        cells = self._cells(*self._grid(moments, weeks))
        return np.where(self._first_day[cells] <= moments.days[:, None, None], self._earliest[cells], np.nan)

    def release_rows(self, moments: Moments, weeks: int) -> Ints:
        """Like `windows`, with each week's place among the `releases`, or -1 where it was not out."""
        cells = self._cells(*self._grid(moments, weeks))
        return np.where(self._first_day[cells] <= moments.days[:, None, None], self._release_row[cells], -1)

    def _grid(self, moments: Moments, weeks: int) -> tuple[Ints, Ints]:
        return np.arange(self.size)[:, None], moments.origins[:, None, None] - 7 * np.arange(weeks)
