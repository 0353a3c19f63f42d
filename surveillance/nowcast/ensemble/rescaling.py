"""Takes a source's changes of scale out of its terms.

A platform that grows, or a change in logging, moves the terms that have nothing to do with flu as well.
"""

import numpy as np

from surveillance.arrays import Floats, Mask
from surveillance.nowcast.ensemble.running import (
    LONG_HALF_LIFE,
    earlier,
    ratio,
    running_correlation,
    running_sum,
)

# A control is a term that has gone no more closely than this with the rate, over so many weeks.
MAX_CONTROL_CORRELATION, MIN_WEEKS = 0.2, 26
MOVE_WEEKS = 4
# A change of scale is a jump by this factor, in at least so many controls.
MIN_STEP, MIN_CONTROLS = 1.6, 3


class Rescaling:
    def __init__(self, rates: Floats, known: Mask, now: Floats) -> None:
        """`now` has the terms [weeks, terms] in each official week."""
        logs = np.log(np.where(now > 0, now, np.nan))
        # Changes are compared, as a step in a term's level would hide its link to the rate.
        moves = logs - earlier(logs, MOVE_WEEKS)
        log_rates = np.log(rates + 1e-3)[:, None]
        rate_moves = log_rates - earlier(log_rates, MOVE_WEEKS)
        correlation = earlier(running_correlation(moves.clip(-1, 1), rate_moves), 1)
        weeks_compared = running_sum(np.isfinite(moves + rate_moves).astype(float), LONG_HALF_LIFE, delay=1)
        controls = known & (correlation < MAX_CONTROL_CORRELATION) & (weeks_compared >= MIN_WEEKS)
        # Ratios mean nothing for z-scores, and little for terms that are sometimes zero.
        controls &= earlier(np.fmin.accumulate(now), 1) > 0
        self._controls = controls
        self._unscaled = now
        self._scale = np.cumprod(_step(earlier(now, 1), now, controls))[:, None]
        self.now: Floats = now / self._scale

    def divisor(self, later: Floats) -> Floats:
        """For the terms in a window after each official week."""
        divisor: Floats = self._scale * _step(self._unscaled, later, self._controls)[:, None]
        return divisor


def _step(before: Floats, after: Floats, controls: Mask) -> Floats:
    """The controls' median ratio where three in four of them have jumped the same way, and 1 elsewhere."""
    ratios = np.sort(np.where(controls & (after > 0), ratio(after, before), np.nan), 1)
    count = np.isfinite(ratios).sum(1, keepdims=True)
    quartiles = count * [1, 2, 3] // 4
    low, median, high = np.take_along_axis(ratios, quartiles, 1).T
    jumped = (low > MIN_STEP) | (high < 1 / MIN_STEP)
    return np.where(jumped & (count[:, 0] >= MIN_CONTROLS), median, 1)
