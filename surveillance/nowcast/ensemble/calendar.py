"""What the time of year says."""

from functools import lru_cache

import numpy as np

from surveillance.arrays import Floats
from surveillance.nowcast.ensemble.running import zeroed
from surveillance.weeks import UNIX_DAY_ZERO

YEAR = 365.25
# Days from New Year's Day: Christmas itself, the holiday week, and the return to work and school.
HOLIDAY_SPANS = ((-8, -5), (-4, 1), (2, 10))
# The usual change is trusted as if this many earlier years had shown none.
DOUBT = 0.5


@lru_cache(maxsize=6)
def _kernel(weeks: int, width: float, delay: int) -> Floats:
    gap = 7 * (np.arange(weeks)[:, None] - np.arange(weeks))
    from_anniversary = (gap + YEAR / 2) % YEAR - YEAR / 2
    return np.where(gap > max(YEAR / 2, 7 * delay), np.exp(-0.5 * (from_anniversary / width) ** 2), 0)


def usual(values: Floats, width: float, delay: int = 0, doubt: float = DOUBT) -> Floats:
    """The mean in earlier years within about `width` days of this date. Values come `delay` weeks late."""
    kernel = _kernel(len(values), width, delay if 7 * delay > YEAR / 2 else 0)
    mean: Floats = kernel @ zeroed(values) / (kernel @ np.isfinite(values) + doubt)
    return mean


@lru_cache(maxsize=128)
def holiday_shares(first_end: int, weeks: int) -> Floats:
    """The share [spans, weeks] of each week's 7 days that falls in each span around New Year."""
    ends = first_end + 7 * np.arange(weeks)
    days = (ends[:, None] - np.arange(7) - UNIX_DAY_ZERO).astype("datetime64[D]")
    new_year = ((days - 180).astype("datetime64[Y]") + 1).astype("datetime64[D]")
    offsets = (days - new_year).astype(int)
    return np.array([((offsets >= first) & (offsets <= last)).mean(1) for first, last in HOLIDAY_SPANS])
