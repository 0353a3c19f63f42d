"""Running statistics down the first axis. Each row uses only itself and earlier rows."""

import numpy as np

from surveillance.arrays import Floats
from surveillance.nowcast.pooled.calendar import YEAR
from surveillance.nowcast.pooled.gaps import fading, zeroed

# `recent_mean` reads no further back, so a night need not go through the whole record.
RECORD_WEEKS = 104
# For what changes slowly, such as a term's size and its link to the rate.
LONG_HALF_LIFE = 104
# Rows with more values than this are summed one by one.
NARROW_ROW = 200
# Sources are taught and judged by rates of this age. Nothing is gained by foreseeing a first release.
SETTLING_WEEKS = 2


def earlier(values: Floats, weeks: int) -> Floats:
    """Each row's value so many weeks before, or after if `weeks` is negative. NaN beyond the ends."""
    shifted = np.full(values.shape, np.nan)
    kept = max(len(values) - abs(weeks), 0)
    if weeks >= 0:
        shifted[len(values) - kept :] = values[:kept]
    else:
        shifted[:kept] = values[len(values) - kept :]
    return shifted


def running_sum(values: Floats, half_life: float, delay: int = 0) -> Floats:
    """A sum in which older rows fade, and a row counts only `delay` weeks later."""
    sums, decay = zeroed(earlier(values, delay)), 0.5 ** (1 / half_life)
    if sums[:1].size > NARROW_ROW:
        for row in range(1, len(sums)):
            sums[row] += decay * sums[row - 1]
        return sums
    # Narrow rows would spend their time in the loop, so these double their reach at each step instead.
    for step in 2 ** np.arange(len(sums).bit_length()):
        sums[step:] += decay**step * sums[:-step]
    return sums


def revised_sum(first: Floats, settled: Floats, half_life: float, delay: int) -> Floats:
    """A running sum of `first`, in which each row gives way to that of `settled` SETTLING_WEEKS later."""
    faded_meanwhile = 0.5 ** (SETTLING_WEEKS / half_life)
    corrections = faded_meanwhile * earlier(zeroed(settled) - zeroed(first), SETTLING_WEEKS)
    return running_sum(zeroed(first) + zeroed(corrections), half_life, delay)


def running_mean(values: Floats, half_life: float, delay: int = 0, weights: Floats | float = 1) -> Floats:
    """NaN until the first value."""
    counted = np.isfinite(values) * weights
    return ratio(running_sum(values * counted, half_life, delay), running_sum(counted, half_life, delay))


def recent_mean(
    values: Floats, half_life: float, delay: int, prior: float, doubt: float, weights: Floats | float = 1
) -> Floats:
    """A fading mean of one column's last RECORD_WEEKS, as if `doubt` more weeks had shown `prior`."""
    weighted, by_age = values * weights, fading(RECORD_WEEKS, half_life)
    counted = np.where(np.isfinite(weighted), weights, 0)
    total = np.convolve(zeroed(earlier(weighted, delay)), by_age)[: len(values)]
    count = np.convolve(zeroed(earlier(counted, delay)), by_age)[: len(values)]
    return ratio(total + doubt * prior, count + doubt)


def usual(values: Floats, width: float, doubt: float) -> Floats:
    """The mean in earlier years within about `width` days of this date, with `doubt` more weight at zero."""
    gaps = 7 * np.arange(len(values))
    from_anniversary = (gaps + YEAR / 2) % YEAR - YEAR / 2
    # A target is never further ahead than this, so all of these were known.
    weights = np.where(gaps > 0.75 * YEAR, np.exp(-0.5 * (from_anniversary / width) ** 2), 0)
    total = np.convolve(zeroed(values), weights)[: len(values)]
    count = np.convolve(np.isfinite(values), weights)[: len(values)]
    return ratio(total, count + doubt)


def ratio(above: Floats, below: Floats) -> Floats:
    """NaN where there is nothing to divide by."""
    return above / np.where(below > 1e-300, below, np.nan)


def running_correlation(X: Floats, y: Floats) -> Floats:
    """Of each column of X with the one column of y."""
    both, found = np.isfinite(X + y), np.full(X.shape, np.nan)
    rows = slice(int(np.argmax(both.any(1))), None)  # A young source has many empty rows before these.
    X, y = (np.where(both[rows], values[rows], 0) for values in (X, y))
    share = ratio(np.ones(1), running_sum(both[rows].astype(float), LONG_HALF_LIFE))
    x_mean, y_mean, xx, yy, xy = (
        running_sum(values, LONG_HALF_LIFE) * share for values in (X, y, X * X, y * y, X * y)
    )
    variances = (xx - x_mean**2) * (yy - y_mean**2)
    found[rows] = (xy - x_mean * y_mean) / np.sqrt(variances.clip(0) + 1e-12)
    return found
