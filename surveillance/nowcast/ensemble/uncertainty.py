"""Quantiles and the chance of a rise, from the ensemble's own out-of-sample errors."""

import numpy as np
from scipy.special import stdtr

from surveillance.arrays import Floats
from surveillance.nowcast.bounds import ERROR_WEEKS, MIN_ERRORS, offsets
from surveillance.nowcast.ensemble.members import Blend
from surveillance.nowcast.ensemble.running import earlier, running_mean, running_sum, zeroed
from surveillance.nowcast.ensemble.track import OFFSET, Track, weeks_until_known

# Errors are about equally large at all levels once rates are raised to this power.
POWER = 0.15
RECENT_HALF_LIFE = 8
DEGREES_OF_FREEDOM = 4
# After a very calm spell, one error can be hundreds of times the usual. These keep the bounds sensible.
MAX_SURPRISE, MAX_WIDTH = 5, 0.7


def _flat(track: Track, rates: Floats) -> Floats:
    return (rates / track.typical + OFFSET) ** POWER


class Spread:
    def __init__(self, track: Track, days: int, blend: Blend) -> None:
        self._track, self._delay = track, weeks_until_known(days)
        self._centre = _flat(track, blend.rates)
        errors = np.abs(_flat(track, track.after(days)) - self._centre)
        # Weeks before the first rate above zero have no scale, and a run of equal rates teaches nothing.
        errors[(np.fmax.accumulate(track.rates) == 0) | (errors < 1e-9)] = np.nan
        recent, lasting = (
            running_mean(errors, half_life, self._delay) for half_life in (RECENT_HALF_LIFE, 104)
        )
        self._size = lasting + recent + 1e-9
        # The first few sizes rest on next to nothing.
        self._size[running_sum(np.isfinite(errors) * 1.0, 1e9, self._delay) < MIN_ERRORS - 0.5] = np.nan
        self._errors = errors

    def quantiles(self, week: int, levels: Floats) -> Floats:
        known = slice(max(week - self._delay + 1, 0))
        for errors, size in (
            (np.minimum(self._errors / self._size, MAX_SURPRISE), self._size[week]),
            (self._errors, 1),
        ):
            sample = errors[known][np.isfinite(errors[known])][-ERROR_WEEKS:]
            if len(sample) >= 2 * MIN_ERRORS:
                widths = size * offsets(sample, levels)
                break
        else:
            # No record yet at this distance, so weekly changes are taken to add up.
            flat = (self._track.rates[: week + 1] / self._track.typical[week] + OFFSET) ** POWER
            sample = np.abs(np.diff(flat))
            sample = sample[sample > 0]
            widths = np.sqrt(self._delay) * offsets(
                sample if len(sample) >= MIN_ERRORS else np.full(MIN_ERRORS, 0.1), levels
            )
        relative = (self._centre[week] + widths.clip(max=MAX_WIDTH)).clip(0) ** (1 / POWER)
        rates: Floats = (relative - OFFSET).clip(0) * self._track.typical[week]
        return rates


def chance_of_rise(track: Track, days: int, estimate: Floats, week_before: Floats) -> tuple[Floats, Floats]:
    """The chance that the 7 days are above the 7 before, and a naive one from the last report's direction."""
    delay = weeks_until_known(days)
    predicted = _flat(track, estimate) - _flat(track, week_before)
    actual = _flat(track, track.after(days)) - _flat(track, track.after(days - 7))
    chance = stdtr(
        DEGREES_OF_FREEDOM, predicted / (running_mean(np.abs(actual - predicted), 52, delay) + 1e-9)
    )
    rose, was_rising = (actual > 0) + 0 * actual, track.rates > earlier(track.rates, 1)
    counts = [
        [running_sum(outcome * alike, 104, delay) for outcome in (rose, 1 + 0 * rose)]
        for alike in (was_rising, ~was_rising)
    ]
    rises, weeks = np.where(was_rising, counts[0], counts[1])
    return 0.5 + zeroed(chance - 0.5), (rises + 1) / (weeks + 2)
