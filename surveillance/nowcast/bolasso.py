"""Soft Bolasso followed by least squares, as a scikit-learn regressor."""

from numbers import Integral, Real
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import check_random_state, check_scalar
from sklearn.utils.validation import check_is_fitted, validate_data

from surveillance.arrays import Floats
from surveillance.nowcast.selection import BOOTSTRAPS, PENALTIES, THRESHOLD, select_and_fit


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
        n_bootstraps: int = BOOTSTRAPS,
        n_alphas: int = PENALTIES,
        threshold: float = THRESHOLD,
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
        self.coef_, self.intercept_, self.support_, self.selection_frequency_, self.alpha_ = select_and_fit(
            data,
            target.astype(np.float64),
            check_random_state(self.random_state),
            bootstraps=self.n_bootstraps,
            penalties=self.n_alphas,
            threshold=self.threshold,
        )
        return self

    def predict(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        data: Floats = validate_data(self, X, dtype=np.float64, reset=False)
        return data @ self.coef_ + self.intercept_
