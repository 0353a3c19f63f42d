"""The weeks ahead, which are packed into their estimate's row."""

from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from surveillance.nowcast.evidence import QUANTILE_LEVELS

PACKED_FORECAST = np.dtype(
    [("horizon", "i1"), ("week_end", "<i4"), ("quantiles", "<f4", len(QUANTILE_LEVELS))]
)


def pack_forecasts(weeks: Iterable[tuple[int, int, list[float]]]) -> bytes:
    """From each week's horizon, last day and quantiles."""
    return np.array([tuple(week) for week in weeks], PACKED_FORECAST).tobytes()


def unpack_forecasts(packed: bytes | memoryview) -> NDArray[np.void]:
    return np.frombuffer(packed, PACKED_FORECAST)


class Forecast(NamedTuple):
    """The rate of a coming week, as it was foreseen along with an estimate."""

    horizon: int  # Weeks after the one that holds the estimate's day.
    week_end: date
    quantiles: list[float]  # At QUANTILE_LEVELS.
