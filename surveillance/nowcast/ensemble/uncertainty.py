"""How wide the bounds should be, and the chance of a rise, from the model's own out-of-sample errors."""

import numpy as np
from scipy.special import stdtr

from surveillance.arrays import Floats
from surveillance.nowcast.ensemble.record import ReleaseRecord
from surveillance.nowcast.ensemble.running import LONG_HALF_LIFE, SETTLING_WEEKS, earlier, recent_mean
from surveillance.nowcast.ensemble.track import OFFSET, rates_after, weeks_until_known
from surveillance.nowcast.pooled.forecasts import EXPECTED_SURPRISE, Distribution
from surveillance.nowcast.pooled.gaps import zeroed

# One wild week must not widen the bounds for a year.
MAX_SURPRISE = 5
HALF_LIFE = 40
# The widths are trusted as if they had been right for this many weeks more.
DOUBT = 8
# The family's errors have set the widths already, so a series' own count only by this power.
OWN_POWER = 0.5
# Errors are about equally large at all levels once rates are raised to this power.
POWER = 0.15
DEGREES_OF_FREEDOM = 4
CHANGE_HALF_LIFE = 52


def widening(record: ReleaseRecord, days: int, estimates: Floats) -> Floats:
    """For each week, the factor by which the widths have lately been too narrow."""
    foreseen, outcomes = record.forecasts.after(days), rates_after(record.settled, days)
    delay = weeks_until_known(days) + SETTLING_WEEKS
    # Summer's errors say little of winter's, when the bounds matter.
    weights = np.sqrt(foreseen.scale.heights(record.rates[:, None])[:, 0])

    def usual_surprise(distribution: Distribution) -> Floats:
        sizes = np.abs(distribution.surprise(outcomes)).clip(max=MAX_SURPRISE) / EXPECTED_SURPRISE
        return recent_mean(sizes, HALF_LIFE, delay, prior=1, doubt=DOUBT, weights=weights)

    of_history = usual_surprise(foreseen)
    left_by_sources = usual_surprise(foreseen.centred_on(estimates)) / of_history
    return of_history**OWN_POWER * left_by_sources


def chance_of_rise(record: ReleaseRecord, days: int, estimates: Floats, week_before: Floats) -> Floats:
    """That the 7 days are above the 7 before."""

    def flat(rates: Floats) -> Floats:
        return (rates / record.typical + OFFSET) ** POWER

    predicted = flat(estimates) - flat(week_before)
    actual = flat(rates_after(record.rates, days)) - flat(rates_after(record.rates, days - 7))
    error = recent_mean(
        np.abs(actual - predicted), CHANGE_HALF_LIFE, weeks_until_known(days), prior=0, doubt=0
    )
    return 0.5 + zeroed(stdtr(DEGREES_OF_FREEDOM, predicted / (error + 1e-9)) - 0.5)


def naive_chance_of_rise(record: ReleaseRecord, days: int) -> Floats:
    """How often a rise has lately followed a last report that went the same way."""
    change = rates_after(record.rates, days) - rates_after(record.rates, days - 7)
    rose = np.where(np.isfinite(change), change > 0, np.nan)
    was_rising = record.rates > earlier(record.rates, 1)
    after_rise, after_fall = (
        recent_mean(
            np.where(alike, rose, np.nan), LONG_HALF_LIFE, weeks_until_known(days), prior=0.5, doubt=2
        )
        for alike in (was_rising, ~was_rising)
    )
    return np.where(was_rising, after_rise, after_fall)
