"""Error bounds from a model's earlier out-of-sample errors."""

import numpy as np
from scipy.special import stdtrit

from surveillance.arrays import Floats
from surveillance.nowcast.evidence import BOUND_LEVELS, Bounds

MIN_ERRORS = 4
ERROR_WEEKS = 104


def offsets(errors: Floats, levels: Floats) -> Floats:
    """The quantiles of the next error, which is as likely to be up as down, from earlier absolute errors."""
    count, coverage = len(errors), np.abs(2 * levels - 1)
    # The k-th smallest of n errors covers the next with probability k / (n + 1).
    widths = np.interp(coverage * (count + 1), np.arange(count + 1), np.r_[0, np.sort(errors)])
    beyond_the_sample = stdtrit(count, (1 + coverage) / 2) * np.sqrt(np.mean(errors**2))
    widths = np.where(coverage * (count + 1) > count, np.maximum(widths, beyond_the_sample), widths)
    signed: Floats = np.sign(levels - 0.5) * widths
    return signed


def error_bounds(value: float, estimates: Floats, official: Floats) -> Bounds | None:
    """Bounds around a flu-score. Errors are taken between square roots, as they grow with the rate."""
    errors = np.abs(np.sqrt(official) - np.sqrt(estimates))
    errors = errors[~np.isnan(errors)]
    if len(errors) < MIN_ERRORS:
        return None
    return Bounds(*((np.sqrt(value) + offsets(errors, BOUND_LEVELS)).clip(0) ** 2).tolist())
