"""Lasso paths for many bootstrap samples of one data set, solved side by side.

A sample is a vector of row weights, so all samples share one matrix, and one matrix product gives
every sample's gradient. Each sample is then solved on a small working set of columns, which grows
until no other column breaks the optimality conditions.
"""

from collections.abc import Iterator

import numpy as np
from numba import njit
from numpy.typing import NDArray

from surveillance.arrays import Floats, Ints

Singles = NDArray[np.float32]

# The optimality conditions must hold to within this share of the penalty.
TOLERANCE = 0.01
NEAR_ENTRY = 0.92
NEWCOMERS = 40
MAX_SWEEPS = 1000
MAX_ROUNDS = 50


def bootstrap_paths(X: Floats, y: Floats, row_weights: Floats, alphas: Floats) -> Iterator[Singles]:
    """For each of the falling `alphas`, every sample's coefficients [samples, columns].

    Minimises sum(w * (y - Xb - c)^2) / 2 + alpha * |b|, where each row w of `row_weights` sums to 1.
    X and y should be standardised, as the work is in single precision.
    """
    columns = np.ascontiguousarray(X.T, np.float32)
    weights = row_weights.astype(np.float32)
    targets = (y - (row_weights @ y)[:, None]).astype(np.float32)
    residuals = weights * targets
    gradients = residuals @ columns.T
    coefficients = np.zeros_like(gradients)
    for alpha in alphas:
        pending = np.arange(len(weights))
        for _ in range(MAX_ROUNDS):
            _solve_samples(columns, pending, weights, targets, gradients, alpha, coefficients, residuals)
            gradients[pending] = residuals[pending] @ columns.T
            left_out = np.abs(gradients[pending]) * (coefficients[pending] == 0)
            pending = pending[left_out.max(1) > alpha * (1 + 2 * TOLERANCE)]
            if not len(pending):
                break
        yield coefficients.copy()


# Plain loops throughout: array expressions would triple the time that numba takes to compile these.
@njit(cache=True, nogil=True)
def _solve_samples(
    columns: Singles,
    samples: Ints,
    weights: Singles,
    targets: Singles,
    gradients: Singles,
    alpha: float,
    coefficients: Singles,
    residuals: Singles,
) -> None:
    """Writes each sample's new coefficients and weighted residuals."""
    for sample in samples:
        chosen = _working_set(coefficients[sample], gradients[sample], alpha)
        start = np.empty(len(chosen), np.float32)
        for j in range(len(chosen)):
            start[j] = coefficients[sample, chosen[j]]
        residual, solved = _solve(columns, chosen, weights[sample], targets[sample], start, alpha)
        for j in range(len(chosen)):
            coefficients[sample, chosen[j]] = solved[j]
        for i in range(len(residual)):
            residuals[sample, i] = residual[i]


@njit(cache=True, nogil=True)
def _working_set(coefficients: Singles, gradient: Singles, alpha: float) -> Ints:
    """The columns in use, and the few others that pull hardest."""
    chosen = np.empty(len(gradient), np.int64)
    size = 0
    for column in range(len(gradient)):
        if coefficients[column] != 0:
            chosen[size] = column
            size += 1
    in_use = size
    # The others are kept in order of their pull, and the weakest drops out when there are too many.
    for column in range(len(gradient)):
        pull = abs(gradient[column])
        if coefficients[column] == 0 and pull > alpha * NEAR_ENTRY:
            place = size
            while place > in_use and abs(gradient[chosen[place - 1]]) < pull:
                chosen[place] = chosen[place - 1]
                place -= 1
            chosen[place] = column
            size = min(size + 1, in_use + NEWCOMERS)
    return chosen[:size]


@njit(cache=True, fastmath=True, nogil=True)
def _solve(
    columns: Singles, chosen: Ints, weights: Singles, target: Singles, b: Singles, alpha: float
) -> tuple[Singles, Singles]:
    """On the chosen columns, from the coefficients `b`. Returns weighted residuals and coefficients."""
    drawn = np.flatnonzero(weights)  # A sample leaves out over a third of the rows.
    roots = np.sqrt(weights[drawn])
    block = _weighted_block(columns, chosen, drawn, roots)
    left = np.empty(len(drawn), np.float32)
    for i in range(len(drawn)):
        left[i] = roots[i] * target[drawn[i]]
    _descend(np.dot(block, block.T), np.dot(block, left), b, alpha)
    for j in range(len(chosen)):
        for i in range(len(drawn)):
            left[i] -= b[j] * block[j, i]
    residual = np.zeros(len(weights), np.float32)
    for i in range(len(drawn)):
        residual[drawn[i]] = roots[i] * left[i]
    return residual, b


@njit(cache=True, fastmath=True, nogil=True)
def _weighted_block(columns: Singles, chosen: Ints, drawn: Ints, roots: Singles) -> Singles:
    """[chosen, drawn]: centred on the sample's means, and multiplied by the roots of its weights."""
    block = np.empty((len(chosen), len(drawn)), np.float32)
    for j in range(len(chosen)):
        column, row = columns[chosen[j]], block[j]
        for i in range(len(drawn)):
            row[i] = column[np.uint64(drawn[i])]  # Unsigned, to spare the test for a negative index.
        mean = np.float32(0)
        for i in range(len(drawn)):
            mean += roots[i] * roots[i] * row[i]
        for i in range(len(drawn)):
            row[i] = roots[i] * (row[i] - mean)
    return block


@njit(cache=True, fastmath=True, nogil=True)
def _descend(gram: Singles, gradient: Singles, b: Singles, alpha: float) -> None:
    """Coordinate descent, which changes `b` in place. `gradient` starts as that at zero."""
    size = len(b)
    for j in range(size):
        for k in range(size):
            gradient[k] -= b[j] * gram[j, k]
    for _ in range(MAX_SWEEPS):
        largest = 0.0
        for j in range(size):
            if gram[j, j] < 1e-8:  # Constant in this sample.
                continue
            pull = gradient[j] + gram[j, j] * b[j]
            new = np.float32((pull - min(max(pull, -alpha), alpha)) / gram[j, j])
            step = new - b[j]
            if step != 0:
                b[j] = new
                largest = max(largest, abs(step) * gram[j, j])
                for k in range(size):
                    gradient[k] -= step * gram[j, k]
        if largest < TOLERANCE * alpha / 4:
            break
