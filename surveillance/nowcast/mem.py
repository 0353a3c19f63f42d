"""The Moving Epidemic Method (Vega et al. 2013 and 2015), with the defaults of the R package mem."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from surveillance.arrays import Floats
from surveillance.nowcast.seasons import MAX_SEASONS

POOL_SIZE = 30
# The epidemic ends where one more week would add less than this percentage of the season's total.
MIN_SLOPE = 2.8
GAP_DEGREES_OF_FREEDOM = 6


class Thresholds(NamedTuple):
    epidemic: float
    post_epidemic: float
    medium: float
    high: float
    very_high: float


def mem_thresholds(seasons: Sequence[Floats]) -> Thresholds | None:
    """From weekly rates, a season at a time and oldest first. NaN is missing. None if they are too few."""
    used = [season for season in seasons if np.nansum(season) > 0][-MAX_SEASONS:]
    if len(used) < 2:
        return None
    size = max(1, round(POOL_SIZE / len(used)))
    before, during, after = (
        np.concatenate([np.sort(weeks[~np.isnan(weeks)])[-size:] for weeks in period])
        for period in zip(*(_periods(season.astype(float).tobytes()) for season in used), strict=True)
    )
    if min(len(before), len(during)) < 2:
        return None
    shift = float((during == 0).any())
    intensities = (
        float(np.exp(_limit(np.log(during + shift), level))) - shift for level in (0.4, 0.9, 0.975)
    )
    return Thresholds(_limit(before, 0.95), _limit(after if len(after) > 1 else before, 0.95), *intensities)


@lru_cache(maxsize=64)
def _periods(season: bytes) -> list[Floats]:
    """Remembered, as each season serves the thresholds of ten later ones."""
    return _split(_fill_gaps(np.frombuffer(season)))


def _limit(values: Floats, level: float) -> float:
    """The one-sided limit for a single value, not for the mean."""
    return float(values.mean() + ndtri(level) * values.std(ddof=1))


def _smoother(points: Floats, targets: Floats, bandwidth: float) -> Floats:
    """The weights [targets, points] of local linear regression with a Gaussian kernel."""
    distance = points - targets[:, None]
    kernel = np.exp(-((distance / bandwidth) ** 2) / 2)
    s0, s1, s2 = ((kernel * distance**power).sum(1, keepdims=True) for power in range(3))
    # The tiny term keeps a point that is far from all others at its own value.
    weights: Floats = kernel * (s2 + 1e-200 - distance * s1) / (s0 * (s2 + 1e-200) - s1**2)
    return weights


def _fill_gaps(season: Floats) -> Floats:
    observed = np.flatnonzero(~np.isnan(season))
    gaps = np.setdiff1d(np.arange(observed[0], observed[-1]), observed)
    if not len(gaps) or len(observed) <= 2 * GAP_DEGREES_OF_FREEDOM:
        return season
    from scipy.optimize import brentq  # It is slow to load, and few seasons have gaps.

    weeks = observed.astype(float)
    bandwidth = brentq(lambda h: np.trace(_smoother(weeks, weeks, h)) - GAP_DEGREES_OF_FREEDOM, 0.5, 100)
    filled = season.copy()
    filled[gaps] = (_smoother(weeks, gaps.astype(float), bandwidth) @ season[observed]).clip(0)
    return filled


def _split(season: Floats) -> list[Floats]:
    """The weeks before, during and after the epidemic."""
    runs = [
        np.convolve(np.nan_to_num(season), np.ones(length), "valid") for length in range(1, len(season) + 1)
    ]
    accumulated = 100 * np.array([0, *(sums.max() for sums in runs)]) / np.nansum(season)
    lengths = np.arange(len(accumulated), dtype=float)
    flat = np.diff((_smoother(lengths, lengths, 1) @ accumulated).clip(0)) < MIN_SLOPE
    length = max(1, int(flat.argmax())) if flat.any() else len(season)
    start = int(runs[length - 1].argmax())
    return np.split(season, [start, start + length])
