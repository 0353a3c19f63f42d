"""What the rates alone foresee: for each moment and horizon, a median and a width on each side of it."""

from typing import NamedTuple, Self

import numpy as np

from surveillance.arrays import Floats
from surveillance.nowcast.pooled.design import Design
from surveillance.nowcast.pooled.features import HORIZONS
from surveillance.nowcast.pooled.network import widths_from_median
from surveillance.nowcast.pooled.scale import Scale

# Even the week that has just been reported is not known exactly. This is its width over next week's.
WIDTH_AT_ORIGIN = 0.3
# The mean distance from the median, in widths, if the widths are right: that of Student's t with 6 degrees.
EXPECTED_SURPRISE = 0.92


class Distribution(NamedTuple):
    """Of one rate for each moment. All are columns [moments, 1], and the last three are levels."""

    high: Floats
    swing: Floats
    median: Floats
    below: Floats
    above: Floats

    @property
    def scale(self) -> Scale:
        return Scale(self.high, self.swing)

    @property
    def rates(self) -> Floats:
        """The median."""
        return self.scale.rates(self.median)[:, 0]

    def quantiles(self, levels: Floats) -> Floats:
        """The rates [moments, levels]."""
        widths = widths_from_median(levels)
        return self.scale.rates(self.median + widths * np.where(widths < 0, self.below, self.above))

    def surprise(self, rates: Floats) -> Floats:
        """How many widths each rate lies above the median."""
        error = self.scale.levels(rates[:, None]) - self.median
        return (error / np.where(error < 0, self.below, self.above))[:, 0]

    def centred_on(self, rates: Floats) -> Self:
        return self._replace(median=self.scale.levels(rates[:, None]))

    def widened(self, factors: Floats) -> Self:
        return self._replace(below=self.below * factors[:, None], above=self.above * factors[:, None])


class Forecasts(NamedTuple):
    """The last three are [moments, HORIZONS]."""

    high: Floats
    swing: Floats
    level: Floats  # At the origin.
    median: Floats
    below: Floats
    above: Floats

    @classmethod
    def unchanged(cls, design: Design) -> Self:
        """All that can be said before the first fit."""
        median = design.level.repeat(len(HORIZONS), axis=1)
        return cls(design.high, design.swing, design.level, median, design.error_unit, design.error_unit)

    @classmethod
    def unknown(cls) -> Self:
        """One row, for a week without a rate."""
        one, each = np.full((1, 1), np.nan), np.full((1, len(HORIZONS)), np.nan)
        return cls(high=one, swing=one, level=one, median=each, below=each, above=each)

    def after(self, days: int) -> Distribution:
        """Of the 7 days that end so many days after the origin, from the horizons on either side."""
        knots = 7 * np.r_[0, HORIZONS]
        place = float(np.interp(days, knots, np.arange(len(knots))))
        shares = (1 - np.abs(np.arange(len(knots)) - place)).clip(0)[:, None]

        def between(at_origin: Floats, later: Floats) -> Floats:
            mixed: Floats = at_origin * shares[0] + later @ shares[1:]
            return mixed

        return Distribution(
            high=self.high,
            swing=self.swing,
            median=between(self.level, self.median),
            below=between(WIDTH_AT_ORIGIN * self.below[:, :1], self.below),
            above=between(WIDTH_AT_ORIGIN * self.above[:, :1], self.above),
        )
