"""Error bounds from a model's earlier out-of-sample errors."""

import numpy as np
from scipy.special import stdtrit

from surveillance.arrays import Floats
from surveillance.nowcast.evidence import Bounds

MIN_ERRORS = 4
ERROR_WEEKS = 104


def error_bounds(value: float, estimates: Floats, official: Floats) -> Bounds | None:
    """Bounds around `value`. Errors are taken between square roots, as they grow with the rate."""
    errors = np.abs(np.sqrt(official) - np.sqrt(estimates))
    errors = np.sort(errors[~np.isnan(errors)])
    if len(errors) < MIN_ERRORS:
        return None
    wide = _half_width(errors, 0.95)
    narrow = min(_half_width(errors, 0.5), wide)
    roots = np.sqrt(value) + np.array([-wide, -narrow, narrow, wide])
    return Bounds(*(roots.clip(0) ** 2).tolist())


def _half_width(sorted_errors: Floats, level: float) -> float:
    count = len(sorted_errors)
    rank = int(np.ceil(level * (count + 1)))
    if rank <= count:
        return float(sorted_errors[rank - 1])
    # Too few errors to read this quantile off them.
    return float(stdtrit(count, (1 + level) / 2) * np.sqrt(np.mean(sorted_errors**2)))
