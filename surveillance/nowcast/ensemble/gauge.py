"""A source taken as a noisy gauge of the rate, and joined with history as a Kalman filter would.

It learns only a line and the size of the noise, so it is of use long before the regressions are. And it
counts for most when history is least sure, as in a steep rise.
"""

from typing import NamedTuple, Self

import numpy as np

from surveillance.arrays import Floats
from surveillance.nowcast.ensemble.running import ratio, running_sum
from surveillance.nowcast.ensemble.track import Track, weeks_until_known
from surveillance.nowcast.pooled.gaps import zeroed

# A gauge drifts. It is set against the last few weeks, and also against the last half year.
DRIFT_HALF_LIVES = np.array([3, 26])
# A term that has not gone with the rate so far keeps a little weight.
LEAST_CORRELATION, MERIT_POWER = 0.05, 4
# The slope that is assumed until the rate has varied by more than this variance.
USUAL_SLOPE, SLOPE_DOUBT, LEAST_SLOPE = 0.7, 0.1, 0.01
# The noise that is assumed, as if so many weeks had shown it.
USUAL_NOISE, NOISE_DOUBT, NOISE_HALF_LIFE = 0.2, 2, 26
SPREAD_PER_MEAN_ERROR = 1.25
# The noise has the tails of Student's t, so a scare is mostly put down to it.
DEGREES_OF_FREEDOM = 4


class Gauge(NamedTuple):
    """For each week, the line `terms @ weights = at_origin + slope * change of the rate`."""

    weights: Floats  # [weeks, terms]
    centre: Floats  # [weeks, 1, terms]
    slope: Floats  # [weeks, 1]
    at_origin: Floats  # [weeks, DRIFT_HALF_LIVES]

    @classmethod
    def fit(
        cls, X: Floats, centre: Floats, y: Floats, row_weights: Floats, age: Floats, correlation: Floats
    ) -> Self:
        """X [weeks, rows, terms] and y are centred, and their rows run backwards from each week's own."""
        merit = np.maximum(correlation, LEAST_CORRELATION) ** MERIT_POWER * np.isfinite(centre)
        weights = zeroed(ratio(merit, merit.sum(1, keepdims=True)))
        readings = (X @ weights[:, :, None])[:, :, 0]
        share = row_weights / row_weights.sum(1, keepdims=True)
        covariance, variance = ((share * values * y).sum(1, keepdims=True) for values in (readings, y))
        slope = ((covariance + SLOPE_DOUBT * USUAL_SLOPE) / (variance + SLOPE_DOUBT)).clip(LEAST_SLOPE)
        lately = (row_weights > 0)[:, :, None] * 0.5 ** (age[:, :, None] / DRIFT_HALF_LIVES)
        at_origin = (readings - slope * (y - y[:, :1]))[:, :, None]
        return cls(weights, centre[:, None], slope, (at_origin * lately).sum(1) / lately.sum(1))

    def read(self, terms: Floats) -> "Gauged":
        """From the terms [weeks, 1, terms] of a later window."""
        readings = (zeroed(terms - self.centre) * self.weights[:, None]).sum(2)
        return Gauged(np.where(np.isfinite(terms).any(2), readings - self.at_origin, np.nan), self.slope)


class Gauged(NamedTuple):
    rises: Floats  # [weeks, DRIFT_HALF_LIVES]: `slope` times the rate's change, and noise.
    slope: Floats


def filtered_changes(gauged: Gauged, track: Track, foreseen: Floats, doubt: Floats, days: int) -> Floats:
    """[weeks, DRIFT_HALF_LIVES], from the change that history foresaw and its standard deviation."""
    errors = np.abs(gauged.rises - gauged.slope * track.change(days)[:, None])
    total, count = (
        running_sum(values, NOISE_HALF_LIFE, weeks_until_known(days))
        for values in (errors, np.isfinite(errors).astype(float))
    )
    noise = (SPREAD_PER_MEAN_ERROR * total + NOISE_DOUBT * USUAL_NOISE) / (count + NOISE_DOUBT)
    surprise = gauged.rises - gauged.slope * foreseen[:, None]
    expected = (gauged.slope * doubt[:, None]) ** 2
    oddness = (DEGREES_OF_FREEDOM + surprise**2 / (expected + noise**2)) / (DEGREES_OF_FREEDOM + 1)
    gain = expected / (expected + noise**2 * np.maximum(oddness, 1))
    changes: Floats = foreseen[:, None] + gain * surprise / gauged.slope
    return changes
