"""Learns the flu-score's weights from one source and a set of official rates."""

import hashlib
from functools import cached_property

import numpy as np

from surveillance.arrays import Floats, Ints, Mask
from surveillance.nowcast.flu_score import WeightedTerm, Weights
from surveillance.nowcast.rates import Rates
from surveillance.nowcast.selection import select_and_fit
from surveillance.nowcast.signals import Signal

MIN_WEEKS = 8
MAX_WEEKS = 104
# A term that is missing on more of the training days than this is no candidate.
MAX_MISSING = 0.2


def targets(signal: Signal, rates: Rates, days: Ints) -> Floats:
    """The official rates at the signal's resolution."""
    return rates.at(days) if signal.weekly else rates.daily(days)


class Training:
    """The rows from which one set of weights is learned. It reads no rate but those in `rates`."""

    def __init__(self, signal: Signal, rates: Rates, candidates: Mask) -> None:
        self.source = signal.name
        self.first_day, self.last_day = int(rates.ends[0]) - 6, int(rates.ends[-1])
        y = targets(signal, rates, signal.days)
        self.y, X = y[~np.isnan(y)], signal.shares[~np.isnan(y)]
        missing = np.isnan(X)
        # A term that has stopped could be weighted, but never used.
        usable = candidates & (missing.mean(0) <= MAX_MISSING) & ~missing[-4 * signal.rows_per_week :].all(0)
        usable &= np.fmax.reduce(X) > np.fmin.reduce(X)
        # By name, so that the result does not depend on the order in which terms were added.
        columns = sorted(np.flatnonzero(usable), key=signal.terms.__getitem__)
        self.terms = [signal.terms[column] for column in columns]
        self.X = np.where(missing[:, columns], np.nanmean(X[:, columns], 0), X[:, columns])

    @cached_property
    def fingerprint(self) -> str:
        """Equal for equal training data, so that stored weights can be used again."""
        digest = hashlib.sha256(repr((self.source, self.first_day, self.last_day, self.terms)).encode())
        digest.update(self.X.tobytes())
        digest.update(self.y.tobytes())
        return digest.hexdigest()

    def learn(self) -> Weights:
        fit = select_and_fit(self.X, self.y, np.random.RandomState(0))
        terms = tuple(
            WeightedTerm(self.terms[n], float(fit.coefficients[n]), float(fit.frequency[n]))
            for n in np.flatnonzero(fit.support)
        )
        return Weights(self.source, self.first_day, self.last_day, self.fingerprint, fit.intercept, terms)
