"""Soft Bolasso (Bach 2008) followed by least squares, as Lampos, De Bie and Cristianini (2010) use it."""

from numbers import Integral, Real
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import lstsq
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import check_random_state, check_scalar
from sklearn.utils.validation import check_is_fitted, validate_data
from threadpoolctl import ThreadpoolController

from surveillance.arrays import Floats, Mask
from surveillance.nowcast.lasso import bootstrap_paths

SMALLEST_PENALTY = 0.01
FOLDS = 5
THREADS = ThreadpoolController()


class Bolasso(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """Least squares on the columns that the lasso keeps in most bootstrap samples.

    The lasso is fitted to `n_bootstraps` samples at `n_alphas` penalties, from the largest that keeps
    any column down to 1% of it. At each penalty, the columns kept in a share `threshold` of the samples
    form a candidate set. The set with the least absolute error over contiguous folds wins, so rows
    should be in time order.

    Learns `coef_`, `intercept_`, `support_` (a mask of the chosen columns), `selection_frequency_`
    and `alpha_` (the chosen penalty, for standardised X and y).
    """

    def __init__(
        self,
        n_bootstraps: int = 64,
        n_alphas: int = 20,
        threshold: float = 0.7,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.n_bootstraps = n_bootstraps
        self.n_alphas = n_alphas
        self.threshold = threshold
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        check_scalar(self.n_bootstraps, "n_bootstraps", Integral, min_val=1)
        check_scalar(self.n_alphas, "n_alphas", Integral, min_val=1)
        check_scalar(self.threshold, "threshold", Real, min_val=0, max_val=1, include_boundaries="right")
        data, target = validate_data(self, X, y, dtype=np.float64, y_numeric=True, ensure_min_samples=2)
        target = target.astype(np.float64)
        self.coef_ = np.zeros(data.shape[1])
        self.selection_frequency_ = np.zeros(data.shape[1])
        self.support_ = np.zeros(data.shape[1], bool)
        self.alpha_ = 0.0
        varying = np.flatnonzero(np.ptp(data, axis=0) > 0)
        if len(varying) and np.ptp(target) > 0:
            spread = data[:, varying].std(0)
            Z = (data[:, varying] - data[:, varying].mean(0)) / spread
            # The products are small, and NumPy's and SciPy's thread pools would fight over the cores.
            with THREADS.limit(limits=1):
                self.alpha_, frequency, kept = self._select(Z, (target - target.mean()) / target.std())
            self.selection_frequency_[varying] = frequency
            self.support_[varying] = kept
            self.coef_[self.support_] = _least_squares(Z[:, kept], target)[1:] / spread[kept]
        self.intercept_ = float(target.mean() - data.mean(0) @ self.coef_)
        return self

    def predict(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        data: Floats = validate_data(self, X, dtype=np.float64, reset=False)
        return data @ self.coef_ + self.intercept_

    def _select(self, Z: Floats, y: Floats) -> tuple[float, Floats, Mask]:
        """The best penalty, each column's selection frequency there, and the columns kept."""
        rows = len(y)
        largest = max(np.abs(Z.T @ y).max() / rows, 1e-6)
        alphas = largest * np.geomspace(1, SMALLEST_PENALTY, self.n_alphas)
        random = check_random_state(self.random_state)
        draws = random.multinomial(rows, np.full(rows, 1 / rows), self.n_bootstraps)
        frequencies = np.array([(path != 0).mean(0) for path in bootstrap_paths(Z, y, draws / rows, alphas)])
        supports = frequencies >= self.threshold
        # Each distinct set once, at its largest penalty.
        steps = {kept.tobytes(): step for step, kept in reversed(list(enumerate(supports))) if kept.any()}
        if steps:
            best = min(sorted(steps.values()), key=lambda step: _held_out_error(Z[:, supports[step]], y))
            return float(alphas[best]), frequencies[best], supports[best]
        # Near-copies of one signal share the selections, so that none reaches the threshold.
        favourite = frequencies.sum(0).argmax()
        best = int(frequencies[:, favourite].argmax())
        return float(alphas[best]), frequencies[best], np.arange(Z.shape[1]) == favourite


def _least_squares(Z: Floats, y: Floats) -> Floats:
    """The intercept, then a weight per column."""
    design = np.c_[np.ones(len(y)), Z]
    weights: Floats = lstsq(design, y, cond=1e-10, check_finite=False, lapack_driver="gelsy")[0]
    return weights


def _held_out_error(Z: Floats, y: Floats) -> float:
    fold = np.arange(len(y)) * FOLDS // len(y)
    error = 0.0
    for held_out in (fold == number for number in np.unique(fold)):
        weights = _least_squares(Z[~held_out], y[~held_out])
        error += np.abs(weights[0] + Z[held_out] @ weights[1:] - y[held_out]).sum()
    return error
