"""A signal's terms over 7-day windows."""

import numpy as np

from surveillance.arrays import Floats, Ints
from surveillance.nowcast.signals import MIN_DAYS, Signal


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
    capped = np.where(days > median + np.abs(median) + 3 * (median - days[:, :1]), median, days)
    means[covered] = np.where(count >= MIN_DAYS, np.nansum(capped, 1, keepdims=True) / count.clip(1), np.nan)[
        :, 0
    ]
    return means
