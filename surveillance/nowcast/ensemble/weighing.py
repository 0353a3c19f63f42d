"""What the sources' members have earned. Their records in all the regions count, the first region's most.

Arrays are [weeks, regions], or have members as a third axis. Rates are square roots of relative rates.
"""

import numpy as np

from surveillance.arrays import Floats
from surveillance.nowcast.ensemble.running import ratio, revised_sum, running_mean
from surveillance.nowcast.pooled.gaps import zeroed

RELATED_WEIGHT = 0.5
ERROR_HALF_LIFE, SLOPE_HALF_LIFE, PROOF_HALF_LIFE = 26, 16, 104
# A member with 6% more error than another gets half its weight.
SHARPNESS = 12
# A record of one or two weeks says little, so this much of history's whole error is added to both.
DOUBT = 0.1
# Sources that were right by half of what they said, or more, are followed all the way.
BOLDNESS = 2
# Log odds that the sources are right. They begin to count at about 2 to 1, and count in full at 6 to 1.
SOME_PROOF, FULL_PROOF = 0.75, 1.8
# One week, however lucky, gives no more than this.
MAX_PROOF_OF_A_WEEK = 1.25


class Judge:
    """It goes by each rate's first release, until that has settled."""

    def __init__(self, history: Floats, first: Floats, settled: Floats, delay: int) -> None:
        self._history, self._delay = history, delay
        # How far history should have been moved [2, weeks, regions].
        self._needed = np.stack([first, settled]) - history
        self._region_weights = np.r_[1, np.full(history.shape[1] - 1, RELATED_WEIGHT)]

    def member_weights(self, members: Floats, standing: Floats) -> Floats:
        """By recent errors. Each member is compared with history on just the weeks in which it spoke."""
        errors_of_history = np.abs(self._needed)[..., None]
        errors = np.abs(members - self._history[..., None] - self._needed[..., None])
        own = self._pooled(errors, ERROR_HALF_LIFE)
        rival = self._pooled(np.where(np.isfinite(errors), errors_of_history, np.nan), ERROR_HALF_LIFE)
        doubt = self._pooled(errors_of_history, ERROR_HALF_LIFE) * DOUBT + 1e-9
        weights = (((rival + doubt) / (own + doubt)) ** SHARPNESS)[:, None] * standing * np.isfinite(members)
        return ratio(weights, weights.sum(2, keepdims=True))

    def trust(self, proposed: Floats) -> Floats:
        """For each week, the share to follow of the sources' departure from history. 0 without proof."""
        # A slope through the origin, in which large weeks count only linearly.
        size = np.abs(proposed) + np.abs(self._needed) + 1e-9
        products = np.stack([proposed * self._needed / size, proposed**2 / size], axis=-1)
        right, claimed = self._pooled(products, SLOPE_HALF_LIFE).T
        share = (BOLDNESS * zeroed(ratio(right, claimed))).clip(0, 1)
        trusted: Floats = share * np.interp(self._proof(proposed), [SOME_PROOF, FULL_PROOF], [0, 1])
        return trusted

    def _proof(self, proposed: Floats) -> Floats:
        """The error that the sources would have saved, in history's usual errors.

        If errors follow Laplace's law, that is the log likelihood ratio of the sources against history. A
        strong source so proves itself in weeks, and one that only adds noise sinks ever lower.
        """
        errors = np.abs(self._needed)
        usual = running_mean(errors[0], PROOF_HALF_LIFE) + 1e-9
        saved = (errors - np.abs(self._needed - proposed)) / usual
        saved = saved.clip(-MAX_PROOF_OF_A_WEEK, MAX_PROOF_OF_A_WEEK)
        # The regions err together, so a hundred of them count as ten.
        first, settled = zeroed(saved).sum(-1) / np.sqrt(np.isfinite(saved).sum(-1).clip(1))
        return revised_sum(first, settled, PROOF_HALF_LIFE, self._delay)

    def _pooled(self, values: Floats, half_life: float) -> Floats:
        """A running sum [weeks, columns] of [2, weeks, regions, columns]."""
        first, settled = self._region_weights @ zeroed(values)
        return revised_sum(first, settled, half_life, self._delay)
