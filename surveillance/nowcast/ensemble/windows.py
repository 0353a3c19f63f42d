"""A signal's terms over 7-day windows."""

import numpy as np

from surveillance.arrays import Floats, Ints
from surveillance.nowcast.signals import MIN_DAYS, Signal

# A flood passes twice its week's median by this many times the way from the lowest day to the median.
FLOOD_SPREADS = 3


def window_means(signal: Signal, ends: Ints) -> Floats:
    """Each term's mean [windows, terms] over the 7 days up to each of `ends`, NaN where too few have data.

    A day far above the rest of its window counts as a typical one, which removes a flood of copies of a post.
    """
    means = np.full((len(ends), len(signal.terms)), np.nan)
    covered = signal.covers(ends)
    first, after = signal.windows(ends[covered])
    if signal.weekly:
        means[covered] = signal.shares[after - 1]
        return means
    rows = first[:, None] + np.arange(7)
    days = signal.shares[rows.clip(max=len(signal.days) - 1)]
    days[rows >= after[:, None]] = np.nan
    days.sort(1)
    count = np.isfinite(days).sum(1, keepdims=True)
    median = np.take_along_axis(days, count // 2, 1)
    lowest = days[:, :1]
    is_flood = days > median + np.abs(median) + FLOOD_SPREADS * (median - lowest)
    total = np.nansum(np.where(is_flood, median, days), 1)
    means[covered] = np.where(count[:, 0] >= MIN_DAYS, total / count[:, 0].clip(1), np.nan)
    return means
