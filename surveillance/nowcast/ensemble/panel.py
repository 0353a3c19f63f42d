"""Learning across a region and its related regions. The region itself comes first."""

from collections.abc import Sequence

import numpy as np

from surveillance.arrays import Floats
from surveillance.nowcast.ensemble.history_features import Features
from surveillance.nowcast.ensemble.running import earlier, ratio, running_mean, running_sum, zeroed
from surveillance.nowcast.ensemble.track import Track, weeks_until_known

HALF_LIFE = 200
PENALTY = 12
RELATED_WEIGHT = 0.5
# Errors beyond this many times the usual count linearly rather than squared.
HUBER = 2
# A feature may be at most this many times the usual change, which contains scares and changes of scale.
MAX_FEATURE = 2.5


class Panel:
    """Arrays are [weeks, regions], and predict the change over `days` days."""

    def __init__(self, tracks: Sequence[Track], days: int) -> None:
        self.delay = weeks_until_known(days)
        self.changes = np.stack([track.change(days) for track in tracks], 1)
        self.weights = np.stack([track.weights for track in tracks], 1)
        self.stretch = np.stack([track.stretch for track in tracks], 1)
        self._variance = running_mean(self.changes**2 * self.weights, HALF_LIFE)
        usual_change = np.sqrt(
            zeroed(running_mean(self.changes**2, HALF_LIFE, self.delay, self.weights)) + 1e-4
        )
        self._limit = MAX_FEATURE * usual_change * np.fmax(self.stretch, 1)
        self._likeness = _likeness(tracks)

    def design(self, features: Sequence[Features], shared: Sequence[str]) -> Floats:
        """[weeks, regions, features], with the other regions' mean of each of the `shared` ones."""
        own = np.stack([np.stack(list(region.values()), 1) for region in features], 1)
        if len(features) == 1:
            return own
        relative = own[:, :, [list(features[0]).index(name) for name in shared]] / self.stretch[:, :, None]
        others = ratio(self._likeness @ zeroed(relative), self._likeness @ np.isfinite(relative))
        return np.concatenate([own, zeroed(others * self.stretch[:, :, None])], 2)

    def limited(self, design: Floats) -> Floats:
        return design.clip(-self._limit[:, :, None], self._limit[:, :, None])

    def predict(self, design: Floats, prior: Floats | float = 0) -> Floats:
        """One ridge regression for all regions, refitted every week, that shrinks towards `prior`."""
        X, remaining = zeroed(design), self.changes - prior
        complete = np.isfinite(design).all(2)
        weights = zeroed(self.weights / (self._variance + 1e-6)) * complete * np.isfinite(remaining)
        weights[:, 1:] *= RELATED_WEIGHT
        rough = self._ridge(X, zeroed(remaining), weights)
        errors = np.where(complete, np.abs(remaining - rough) * np.sqrt(self.weights), np.nan)
        robust = zeroed(np.minimum(HUBER * running_mean(errors, 52) / (errors + 1e-9), 1))
        return np.where(complete, prior + self._ridge(X, zeroed(remaining), weights * robust), np.nan)

    def _ridge(self, X: Floats, y: Floats, weights: Floats) -> Floats:
        predictions = np.zeros(y.shape)
        rows = slice(int(np.argmax(weights.any(1))), None)  # Before these there is nothing to learn from.
        weighted = (X[rows] * weights[rows, :, None]).transpose(0, 2, 1)
        gram = running_sum(weighted @ X[rows], HALF_LIFE, self.delay) + PENALTY * np.eye(X.shape[2])
        moment = running_sum(weighted @ y[rows, :, None], HALF_LIFE, self.delay)
        predictions[rows] = (X[rows] @ np.linalg.solve(gram, moment))[:, :, 0]
        return predictions


def _likeness(tracks: Sequence[Track]) -> Floats:
    """How closely each pair of regions has moved together [weeks, regions, regions]. Zero for itself."""
    logs = np.stack([np.log(track.relative) for track in tracks], 1)
    moves = zeroed(logs - earlier(logs, 2)).clip(-1, 1)
    products = running_sum(moves[:, :, None] * moves[:, None], HALF_LIFE) + 1e-6
    sizes = np.sqrt(np.einsum("wrr->wr", products))
    likeness: Floats = (products / sizes[:, :, None] / sizes[:, None]).clip(0.02, 1) ** 2
    return likeness * (1 - np.eye(len(tracks)))
