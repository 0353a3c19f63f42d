"""A series' first releases on a grid of weeks, and what its rates alone foresaw as each came out."""

from functools import cached_property

import numpy as np

from surveillance.arrays import Floats, Ints
from surveillance.nowcast.ensemble.running import SETTLING_WEEKS, earlier, running_mean
from surveillance.nowcast.ensemble.track import Track
from surveillance.nowcast.evidence import Evidence
from surveillance.nowcast.pooled.archive import Moments
from surveillance.nowcast.pooled.columns import joined, take
from surveillance.nowcast.pooled.forecaster import Forecaster
from surveillance.nowcast.pooled.forecasts import Forecasts
from surveillance.nowcast.pooled.scale import WILD
from surveillance.nowcast.rates import Rates

TYPICAL_HALF_LIFE = 260
# For a series that has been zero throughout.
LEAST_TYPICAL = 1e-3


class ReleaseRecord:
    def __init__(self, evidence: Evidence, forecaster: Forecaster, ends: Ints) -> None:
        self.evidence, self.ends = evidence, ends
        releases = evidence.editions.first_releases()
        # Its typical rate rests on all its weeks, wherever the grid begins.
        every_end = np.arange(min(releases.ends[0], ends[0]), ends[-1] + 1, 7)
        rates = _tamed(releases.known().at(every_end))
        typical = running_mean(rates, TYPICAL_HALF_LIFE)
        self.rates: Floats = rates[-len(ends) :]
        self.typical: Floats = np.where(typical > 0, typical, LEAST_TYPICAL)[-len(ends) :]
        self.released = Rates(releases.ends, releases.published).at(ends)

        out = np.isfinite(self.released)
        blank = Forecasts.unknown()
        moments = Moments(ends[out], self.released[out].astype(np.int64))
        found = [forecaster.forecasts(evidence.profile, evidence.editions, moments)] if out.any() else []
        rows = np.where(out, np.cumsum(out), 0)  # A week that never came out takes the blank.
        self.forecasts = take(joined([blank, *found]), rows)

    @cached_property
    def settled(self) -> Floats:
        """Each rate as it stood SETTLING_WEEKS after it came out."""
        return self._as_seen_from(self)[1]

    def track(self, power: float, seen_from: "ReleaseRecord") -> Track:
        rates, settled = self._as_seen_from(seen_from)
        return Track(self.ends, rates, settled, self.typical, self.forecasts.after(7).rates, power)

    def _as_seen_from(self, other: "ReleaseRecord") -> tuple[Floats, Floats]:
        """The first and the settled rates, in the editions that were out by the time of the other's own."""
        next_release = np.fmin.accumulate(other.released[::-1])[::-1]
        rates = np.where(self.released <= next_release, self.rates, np.nan)
        settled_on = np.nan_to_num(earlier(next_release, -SETTLING_WEEKS))
        settled = np.where(np.isnan(rates), np.nan, self.evidence.editions.standing(self.ends, settled_on))
        return rates, settled


def _tamed(rates: Floats) -> Floats:
    """Without any rate that is far above all before it."""
    before = earlier(np.fmax.accumulate(rates), 1)
    return np.where((before > 0) & (rates > WILD * before), np.nan, rates)
