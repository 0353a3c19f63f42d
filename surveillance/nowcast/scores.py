"""Measures of how close estimates came to the official rates."""

import numpy as np

from surveillance.arrays import Floats


def correlation(first: Floats, second: Floats) -> float | None:
    """Pearson's r, or None where it is undefined."""
    if len(first) < 3 or np.ptp(first) == 0 or np.ptp(second) == 0:
        return None
    return float(np.corrcoef(first, second)[0, 1])


def weighted_interval_score(quantiles: Floats, levels: Floats, official: Floats) -> float:
    """Bracher et al. 2021, in its form as twice the mean quantile loss. `levels` must include the median."""
    errors = official[:, None] - quantiles
    return float(2 * np.maximum(levels * errors, (levels - 1) * errors).mean())
