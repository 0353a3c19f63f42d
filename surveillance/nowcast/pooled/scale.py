"""The scale on which all series look alike: about 0 in summer and 1 near a usual peak.

It takes the fourth root of a rate over the series' own 95th percentile, as Flusion does (Ray et al. 2025),
and then stretches it, so that admissions, which all but vanish in summer, swing as far as consultations.
"""

from typing import NamedTuple, Self

import numpy as np

from surveillance.arrays import Floats

LOW, HIGH = 0.15, 0.95
# Added to a rate, as a share of the high one, so that the noise of rates near zero is not magnified.
OFFSET = 0.04
# Added to the swing from low to high, so that a flat series is not stretched without end.
LEAST_SWING = 0.1
# A rate that is this many times both the high one and the two weeks before it is a slip of the pen.
WILD = 8
# A zero after two weeks above this share of the high rate is a week without a report.
BUSY = 0.3
MAX_HEIGHT = 1.5


def _root(relative: Floats) -> Floats:
    return np.sqrt(np.sqrt(relative + OFFSET))


TOP = float(_root(np.ones(1))[0])


class Scale(NamedTuple):
    """Each has a last axis of length 1, so that it applies to any number of weeks."""

    high: Floats
    swing: Floats

    @classmethod
    def of(cls, rates: Floats) -> Self:
        ordered = np.sort(rates, axis=-1)
        last = (np.isfinite(ordered).sum(-1, keepdims=True) - 1).clip(0)
        low, high, highest = (
            np.take_along_axis(ordered, np.rint(last * share).astype(int), -1) for share in (LOW, HIGH, 1)
        )
        high = np.where(high > 0, high, np.where(highest > 0, highest, 1e-3))
        return cls(high, TOP - _root(low / high) + LEAST_SWING)

    def levels(self, rates: Floats) -> Floats:
        return 1 + (_root(rates / self.high) - TOP) / self.swing

    def heights(self, rates: Floats) -> Floats:
        """Rates over the high one, kept off zero and within reason, so that they can serve as weights."""
        heights: Floats = (rates / self.high).clip(0, MAX_HEIGHT) + OFFSET
        return heights

    def rates(self, levels: Floats) -> Floats:
        root = (TOP + (levels - 1) * self.swing).clip(0)
        rates: Floats = (np.square(np.square(root)) - OFFSET).clip(0) * self.high
        return rates


def without_wild_values(rates: Floats, high: Floats) -> Floats:
    """They become gaps. Weeks run from the newest backwards, and each is judged by the two before it."""
    padded = np.concatenate([rates, np.full((*rates.shape[:-1], 2), np.nan)], axis=-1)
    one_before, two_before = padded[..., 1:-1], padded[..., 2:]
    too_high = rates > WILD * np.fmax(high, np.fmax(one_before, two_before))
    unreported = (rates == 0) & (np.fmin(one_before, two_before) > BUSY * high)
    return np.where(too_high | unreported, np.nan, rates)
