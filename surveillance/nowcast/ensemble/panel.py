"""Learning across a region and its related regions. The region itself comes first."""

from collections.abc import Sequence

import numpy as np

from surveillance.arrays import Floats
from surveillance.nowcast.ensemble.running import ratio, revised_sum, running_mean, running_sum
from surveillance.nowcast.ensemble.track import Track, weeks_until_known
from surveillance.nowcast.pooled.features import Features
from surveillance.nowcast.pooled.gaps import zeroed

HALF_LIFE, ERROR_HALF_LIFE = 200, 52
PENALTY = 8
RELATED_WEIGHT = 0.5
# Errors beyond this many times the usual count linearly rather than squared.
HUBER = 2
# A feature may be at most this many times the usual change, so that a scare does not teach nonsense.
MAX_FEATURE = 4


class Panel:
    """Arrays are [weeks, regions], and predict the change over `days` days."""

    def __init__(self, tracks: Sequence[Track], days: int) -> None:
        self.delay = weeks_until_known(days)
        self.changes = np.stack([track.change(days) for track in tracks], 1)
        self._revisions = np.stack([track.revision(days) for track in tracks], 1)
        self.weights = np.stack([track.weights for track in tracks], 1)
        self.stretch = np.stack([track.stretch for track in tracks], 1)
        self._variance = running_mean(self.changes**2 * self.weights, HALF_LIFE)
        usual_variance = zeroed(running_mean(self.changes**2, HALF_LIFE, self.delay, self.weights))
        self._limit = MAX_FEATURE * np.sqrt(usual_variance + 1e-4) * np.fmax(self.stretch, 1)
        self._is_other = 1 - np.eye(len(tracks))

    def design(self, features: Sequence[Features], shared: Sequence[str]) -> Floats:
        """[weeks, regions, features], with the other regions' mean of each of the `shared` ones."""
        own = np.stack([np.stack(list(region.values()), 1) for region in features], 1)
        relative = own[:, :, [list(features[0]).index(name) for name in shared]] / self.stretch[:, :, None]
        others = ratio(self._is_other @ zeroed(relative), self._is_other @ np.isfinite(relative))
        return np.concatenate([own, zeroed(others * self.stretch[:, :, None])], 2)

    def limited(self, design: Floats) -> Floats:
        return design.clip(-self._limit[:, :, None], self._limit[:, :, None])

    def predict(self, design: Floats, priors: Floats) -> Floats:
        """Ridge regressions [weeks, regions, priors] for all regions at once, refitted every week.

        Each shrinks towards one of the `priors`. A week's weight falls with its distance from their mean.
        """
        complete = np.all(np.isfinite(design), axis=2, keepdims=True)
        remaining = self.changes[:, :, None] - priors
        errors = np.where(complete[:, :, 0], np.abs(remaining.mean(2)) * np.sqrt(self.weights), np.nan)
        robust = np.minimum(HUBER * running_mean(errors, ERROR_HALF_LIFE) / (errors + 1e-9), 1)
        weights = zeroed(robust * self.weights / (self._variance + 1e-6))
        weights[:, 1:] *= RELATED_WEIGHT

        rows = slice(int(np.argmax(weights.any(1))), None)  # Before these there is nothing to learn from.
        X, y = zeroed(design[rows]), zeroed(remaining[rows])
        weighted = (X * weights[rows, :, None]).mT
        gram = running_sum(weighted @ X, HALF_LIFE, self.delay) + PENALTY * np.eye(X.shape[2])
        settled = y + self._revisions[rows, :, None]
        moment = revised_sum(weighted @ y, weighted @ settled, HALF_LIFE, self.delay)
        predictions = priors.copy()
        predictions[rows] += X @ np.linalg.solve(gram, moment)
        return np.where(complete, predictions, np.nan)
