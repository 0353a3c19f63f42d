"""Corrects forecasts by how their whole family's have just fared.

The fit is up to a year old, and a season can be unlike all that it saw. A family shows that within weeks,
because each week tests the forecast of the week before in all of its series.
"""

from collections.abc import Callable

import numpy as np

from surveillance.arrays import Floats, Ints
from surveillance.nowcast.pooled.archive import Archive, Moments
from surveillance.nowcast.pooled.columns import blank_like, put, take
from surveillance.nowcast.pooled.features import HORIZONS, NEAR
from surveillance.nowcast.pooled.forecasts import EXPECTED_SURPRISE, Distribution, Forecasts
from surveillance.nowcast.pooled.gaps import fading, zeroed

WEEKS, HALF_LIFE = 12, 3
# In widths. One wild rate must not speak for its family.
MAX_SURPRISE = 3.5
# Widths that were learned from past weeks are this much too narrow for new ones.
USUAL_WIDENING = 1.2
# That is trusted as if so many more weeks had shown it.
DOUBT = 1.5
# The later weeks of a forecast rest more on the few winters that were seen, and fall shorter still.
BY_HORIZON = HORIZONS**0.08
# This much of the last week's surprise comes again.
PERSISTENCE = 0.1
# How much of the correction each horizon takes. These weeks say little of one that is months away.
REACH = np.minimum(NEAR / HORIZONS, 1) ** 3
# In a season unlike any that they saw, the networks' widths run away. Bounds of this width span a usual wave.
MAX_WIDTHS = 0.2 * HORIZONS**0.3

# It is not kept, as that would make a cycle, and an outdated forecaster's arrays would stay in memory.
ForecastOfReleases = Callable[[Ints], Forecasts]


class RecentSurprises:
    """How many widths each series' rates lay above the forecasts of the week before."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        # They are made when first asked for, as a night needs only the last few years.
        releases = len(archive.released_by)
        self._next_week = blank_like(Forecasts.unknown().after(7), releases)
        self._is_made = np.zeros(releases, bool)

    def at(self, moments: Moments, forecast: ForecastOfReleases) -> Floats:
        """[moments, series, WEEKS], from the origin backwards. NaN where either week was not out.

        The rates are as they stood: the noise of a first release is no fault of the forecast.
        """
        releases = self._archive.release_rows(moments, WEEKS + 1)[..., 1:]
        rates = self._archive.windows(moments, WEEKS)
        is_tested = (releases >= 0) & np.isfinite(rates)
        foreseen = self._foreseen_at(releases[is_tested], forecast)
        surprises = np.full(rates.shape, np.nan)
        surprises[is_tested] = foreseen.surprise(rates[is_tested])
        return surprises

    def _foreseen_at(self, releases: Ints, forecast: ForecastOfReleases) -> Distribution:
        new = np.unique(releases[~self._is_made[releases]])
        if len(new):
            put(self._next_week, new, forecast(new).after(7))
            self._is_made[new] = True
        return take(self._next_week, releases)


def corrected(forecasts: Forecasts, surprises: Floats) -> Forecasts:
    """`surprises` are [moments, series, WEEKS]."""
    reported = np.isfinite(surprises).sum(1)
    capped = zeroed(surprises).clip(-MAX_SURPRISE, MAX_SURPRISE)
    # A week that one series reported counts for half, and one that many did for nearly a whole.
    share = 1 / (reported + 1)
    weights = fading(WEEKS, HALF_LIFE)
    sizes = (np.abs(capped).sum(1) * share) @ weights / EXPECTED_SURPRISE
    widening = (sizes + DOUBT * USUAL_WIDENING) / ((reported * share) @ weights + DOUBT)
    factors = (BY_HORIZON * widening[:, None]) ** REACH

    last_surprise = capped[..., 0].sum(1) * share[:, 0]
    widths = (forecasts.below + forecasts.above) / 2
    return forecasts._replace(
        median=forecasts.median + PERSISTENCE * REACH * last_surprise[:, None] * widths,
        below=np.minimum(forecasts.below * factors, MAX_WIDTHS),
        above=np.minimum(forecasts.above * factors, MAX_WIDTHS),
    )
