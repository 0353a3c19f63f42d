"""Soft Bolasso (Bach 2008) followed by least squares, as Lampos, De Bie and Cristianini (2010) use it.

`bolasso.Bolasso` wraps this for scikit-learn, which takes a second to load.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import lstsq
from threadpoolctl import ThreadpoolController

from surveillance.arrays import Floats, Mask

BOOTSTRAPS, PENALTIES, THRESHOLD = 64, 20, 0.7
SMALLEST_PENALTY = 0.01
FOLDS = 5
# Keeps the equations solvable where columns repeat each other.
JITTER = 1e-9
THREADS = ThreadpoolController()


class Selection(NamedTuple):
    coefficients: Floats
    intercept: float
    support: Mask  # The chosen columns.
    frequency: Floats  # The share of the samples that kept each column.
    penalty: float  # For standardised X and y.


def select_and_fit(
    X: Floats,
    y: Floats,
    random: np.random.RandomState,
    *,
    bootstraps: int = BOOTSTRAPS,
    penalties: int = PENALTIES,
    threshold: float = THRESHOLD,
) -> Selection:
    coefficients, frequency = np.zeros((2, X.shape[1]))
    support, penalty = np.zeros(X.shape[1], bool), 0.0
    varying = np.flatnonzero(np.ptp(X, axis=0) > 0)
    if len(varying) and np.ptp(y) > 0:
        spread = X[:, varying].std(0)
        Z = (X[:, varying] - X[:, varying].mean(0)) / spread
        standard_y = (y - y.mean()) / y.std()
        largest = max(np.abs(Z.T @ standard_y).max() / len(y), 1e-6)
        alphas = largest * np.geomspace(1, SMALLEST_PENALTY, penalties)
        samples = random.multinomial(len(y), np.full(len(y), 1 / len(y)), bootstraps) / len(y)
        # The products are small, and NumPy's and SciPy's thread pools would fight over the cores.
        with THREADS.limit(limits=1):
            frequencies = _frequencies(Z, standard_y, samples, alphas)
            best, kept = _best_set(Z, standard_y, frequencies, threshold)
        penalty = float(alphas[best])
        frequency[varying] = frequencies[best]
        support[varying] = kept
        coefficients[support] = _least_squares(Z[:, kept], y)[1:] / spread[kept]
    return Selection(coefficients, float(y.mean() - X.mean(0) @ coefficients), support, frequency, penalty)


def _frequencies(Z: Floats, y: Floats, samples: Floats, alphas: Floats) -> Floats:
    """[alphas, columns]: the share of the samples in which the lasso keeps each column."""
    if Z.shape[1] == 1:
        # A lone column is kept where its covariance passes the penalty, so the solver need not load.
        covariances = samples @ (Z * y[:, None]) - (samples @ Z) * (samples @ y)[:, None]
        frequencies: Floats = (np.abs(covariances) > alphas[:, None, None]).mean(1)
        return frequencies
    from surveillance.nowcast.lasso import bootstrap_paths

    return np.array([(path != 0).mean(0) for path in bootstrap_paths(Z, y, samples, alphas)])


def _best_set(Z: Floats, y: Floats, frequencies: Floats, threshold: float) -> tuple[int, Mask]:
    """The step of the best penalty, and the columns kept there."""
    supports = frequencies >= threshold
    largest_penalty_of: dict[bytes, int] = {}
    for step, kept in enumerate(supports):
        if kept.any():
            largest_penalty_of.setdefault(kept.tobytes(), step)
    if largest_penalty_of:
        best = min(largest_penalty_of.values(), key=lambda step: _held_out_error(Z[:, supports[step]], y))
        return best, supports[best]
    # Near-copies of one signal share the selections, so that none reaches the threshold.
    favourite = frequencies.sum(0).argmax()
    return int(frequencies[:, favourite].argmax()), np.arange(Z.shape[1]) == favourite


def _least_squares(Z: Floats, y: Floats) -> Floats:
    """The intercept, then a weight per column."""
    design = np.c_[np.ones(len(y)), Z]
    weights: Floats = lstsq(design, y, cond=1e-10, check_finite=False, lapack_driver="gelsy")[0]
    return weights


def _held_out_error(Z: Floats, y: Floats) -> float:
    """By the normal equations, from which each fold's rows can be taken out cheaply."""
    design, fold = np.c_[np.ones(len(y)), Z], np.arange(len(y)) * FOLDS // len(y)
    gram = design.T @ design + JITTER * len(y) * np.eye(design.shape[1])
    moment = y @ design
    error = 0.0
    for number in np.unique(fold):
        rows, targets = design[fold == number], y[fold == number]
        weights = np.linalg.solve(gram - rows.T @ rows, moment - targets @ rows)
        error += np.abs(rows @ weights - targets).sum()
    return error
