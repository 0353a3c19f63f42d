"""Many small ridge regressions at once, one for each week."""

from typing import NamedTuple, Self

import numpy as np

from surveillance.arrays import Floats

# Keeps the merit of a perfectly correlated column finite.
LEAST_UNEXPLAINED = 0.02


class Regression(NamedTuple):
    """Each column is scaled by its squared correlation, so that the penalty falls on the weak ones."""

    weights: Floats  # [weeks, terms]
    composite: Floats  # The plain alternative: each column's own slope, averaged by its merit.
    spread: Floats
    correlation: Floats  # A negative one counts as none.

    @classmethod
    def fit(cls, X: Floats, y: Floats, row_weights: Floats, penalty: float) -> Self:
        """X is [weeks, training rows, terms]. There is no intercept."""
        share = row_weights / row_weights.sum(1, keepdims=True).clip(1e-12)
        weighted = (X * share[:, :, None]).mT
        gram = weighted @ X
        moment = (weighted @ y[:, :, None])[:, :, 0]
        spread = np.sqrt(gram.diagonal(axis1=1, axis2=2) + 1e-9)
        y_spread = np.sqrt((share * y**2).sum(1, keepdims=True) + 1e-9)
        correlation = (moment / spread / y_spread).clip(0, 1)

        explained = correlation**2
        scale = explained / spread / np.sqrt((explained**2).sum(1, keepdims=True) + 1e-12)
        row_count = np.count_nonzero(row_weights, axis=1).clip(1)
        ridge = penalty / row_count[:, None, None] * np.eye(X.shape[2])
        scaled_gram = gram * scale[:, :, None] * scale[:, None]
        solved = np.linalg.solve(scaled_gram + ridge, (moment * scale)[:, :, None])[:, :, 0]

        own_slopes = moment / spread**2
        merit = explained**2 / (1 + LEAST_UNEXPLAINED - explained)
        composite = own_slopes * merit / (merit.sum(1, keepdims=True) + 1e-12)
        return cls(weights=solved * scale, composite=composite, spread=spread, correlation=correlation)
