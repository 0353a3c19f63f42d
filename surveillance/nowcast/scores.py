"""Measures of how close estimates came to the official rates."""

import numpy as np

from surveillance.arrays import Floats


def correlation(first: Floats, second: Floats) -> float | None:
    """Pearson's r, or None where it is undefined."""
    if len(first) < 3 or np.ptp(first) == 0 or np.ptp(second) == 0:
        return None
    return float(np.corrcoef(first, second)[0, 1])


def accuracy(estimates: Floats, official: Floats) -> dict[str, float | None]:
    return {
        "weeks": len(official),
        "mae": float(np.abs(estimates - official).mean()),
        "correlation": correlation(estimates, official),
    }
