"""Corrects forecasts by how their whole family's have just fared.

The fit is up to a year old, and a season can be unlike all that it saw. A family shows that within weeks,
because each week tests the forecast of the week before in all of its series.
"""

from collections.abc import Callable

import numpy as np

from surveillance.arrays import Floats, Ints
from surveillance.nowcast.pooled.archive import Archive, Moments
from surveillance.nowcast.pooled.features import HORIZONS, NEAR
from surveillance.nowcast.pooled.forecasts import EXPECTED_SURPRISE, Forecasts
from surveillance.nowcast.pooled.gaps import fading, zeroed

WEEKS, HALF_LIFE = 12, 3
# In widths. One wild rate must not speak for its family.
MAX_SURPRISE = 3.5
# Widths that were learned from past weeks are this much too narrow for new ones.
USUAL_WIDENING = 1.15
# That is trusted as if so many more weeks had shown it.
DOUBT = 1.5
# This much of the last week's surprise comes again.
PERSISTENCE = 0.1
# How much of the correction each horizon takes. These weeks say little of one that is months away.
REACH = np.minimum(NEAR / HORIZONS, 1)


class RecentSurprises:
    """How many widths each series' first releases lay above the forecasts of the week before."""

    def __init__(self, archive: Archive, forecast_at_release: Callable[[Ints], Forecasts]) -> None:
        self._forecast_at_release = forecast_at_release
        self._archive = archive
        ends, days = archive.releases
        self._outcomes = archive.standing(archive.released_by, ends, days)
        # They are worked out when first asked for, as a night needs only the last few years.
        self._surprises = np.full(len(ends), np.nan)
        self._is_known = np.zeros(len(ends), bool)

    def at(self, moments: Moments) -> Floats:
        """[moments, series, WEEKS], from the origin backwards. NaN where a week was not out."""
        rows = self._archive.release_rows(moments, WEEKS + 1)
        is_tested = (rows[..., :-1] >= 0) & (rows[..., 1:] >= 0)
        tested = rows[..., :-1][is_tested]
        new = np.unique(tested[~self._is_known[tested]])
        if len(new):
            # A series' releases stand in the order of its weeks.
            foreseen = self._forecast_at_release(new - 1).after(7)
            self._surprises[new] = foreseen.surprise(self._outcomes[new])
            self._is_known[new] = True
        return np.where(is_tested, self._surprises[rows[..., :-1]], np.nan)


def corrected(forecasts: Forecasts, surprises: Floats) -> Forecasts:
    """`surprises` are [moments, series, WEEKS]."""
    reported = np.isfinite(surprises).sum(1)
    capped = zeroed(surprises).clip(-MAX_SURPRISE, MAX_SURPRISE)
    # A week that one series reported counts for half, and one that many did for nearly a whole.
    share = 1 / (reported + 1)
    weights = fading(WEEKS, HALF_LIFE)
    sizes = (np.abs(capped).sum(1) * share) @ weights / EXPECTED_SURPRISE
    widening = (sizes + DOUBT * USUAL_WIDENING) / ((reported * share) @ weights + DOUBT)
    factors = USUAL_WIDENING + REACH * (widening[:, None] - USUAL_WIDENING)

    last_surprise = capped[..., 0].sum(1) * share[:, 0]
    widths = (forecasts.below + forecasts.above) / 2
    return forecasts._replace(
        median=forecasts.median + PERSISTENCE * REACH * last_surprise[:, None] * widths,
        below=forecasts.below * factors,
        above=forecasts.above * factors,
    )
