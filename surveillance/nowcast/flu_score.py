"""The flu-score of Lampos, De Bie and Cristianini (2010): a weighted sum of markers' shares of posts."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from surveillance.arrays import Floats, Ints
from surveillance.nowcast.signals import Signal


class WeightedTerm(NamedTuple):
    term: str
    weight: float
    frequency: float  # The share of bootstrap samples that selected it.


@dataclass(frozen=True)
class Weights:
    source: str
    first_day: int
    last_day: int
    fingerprint: str
    intercept: float
    terms: tuple[WeightedTerm, ...]

    def score(self, signal: Signal, days: Ints, min_rows: int | None = None) -> Floats:
        """The flu-score of each day, averaged with the 6 days before. NaN where too many are missing."""
        first, after = signal.windows(days)
        rows = slice(first.min(), after.max())
        columns = [signal.terms.index(term.term) for term in self.terms]
        daily = signal.shares[rows, columns] @ np.array([term.weight for term in self.terms]) + self.intercept
        smoothed = np.full(len(days), np.nan)
        for n, (start, stop) in enumerate(zip(first - rows.start, after - rows.start, strict=True)):
            known = daily[start:stop][~np.isnan(daily[start:stop])]
            if len(known) >= (min_rows or signal.rows_per_week):
                smoothed[n] = max(known.mean(), 0)
        return smoothed
