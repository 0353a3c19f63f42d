"""One region's official rates on a grid of weeks, and on the scale on which changes are predicted."""

from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from math import ceil

import numpy as np

from surveillance.arrays import Floats, Ints
from surveillance.nowcast.ensemble.running import earlier, running_mean, zeroed

# Added to a rate, as a share of the region's typical rate, so that zero has a logarithm.
OFFSET = 0.04
# Errors matter in the rate's own unit, so training leans towards high weeks.
WEIGHT_POWER = 0.25


def transform(values: Floats, power: float) -> Floats:
    """Box-Cox: the logarithm at power 0."""
    return np.log(values) if power == 0 else (values**power - 1) / power


def weeks_until_known(days: int) -> int:
    return ceil(days / 7)


@dataclass(frozen=True)
class Track:
    ends: Ints
    rates: Floats  # NaN where missing.
    power: float

    @cached_property
    def digest(self) -> tuple[bytes, float]:
        """Equal for tracks that are, so that work on them can be reused."""
        return sha256(self.ends.tobytes() + self.rates.tobytes()).digest(), self.power

    @cached_property
    def typical(self) -> Floats:
        mean = running_mean(self.rates, 260)
        return np.where(mean > 0, mean, 1e-3)

    @cached_property
    def relative(self) -> Floats:
        return self.rates / self.typical + OFFSET

    @cached_property
    def level(self) -> Floats:
        return self.scaled(self.rates)

    @cached_property
    def stretch(self) -> Floats:
        """The size on this scale of a small relative change."""
        return self.relative**self.power

    @cached_property
    def weights(self) -> Floats:
        return zeroed(self.relative ** (2 * max(WEIGHT_POWER - self.power, 0)))

    def scaled(self, rates: Floats) -> Floats:
        return transform(rates / self.typical + OFFSET, self.power)

    def after(self, days: int) -> Floats:
        """The rate over the 7 days that end so many days after each week, from the weeks they straddle."""
        weeks = weeks_until_known(days)
        overlap = weeks - days / 7
        later = earlier(self.rates, -weeks)
        return (1 - overlap) * later + overlap * earlier(self.rates, 1 - weeks) if overlap else later

    def change(self, days: int) -> Floats:
        return self.scaled(self.after(days)) - self.level

    def rate_from(self, change: Floats) -> Floats:
        level = self.level + change
        relative = np.exp(level) if self.power == 0 else (level * self.power + 1).clip(0) ** (1 / self.power)
        rates: Floats = (relative - OFFSET).clip(0) * self.typical
        return rates
