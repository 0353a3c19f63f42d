"""The linear member: a robust ridge regression for each horizon, with a correction for each area."""

import numpy as np

from surveillance.arrays import Floats, Ints
from surveillance.nowcast.pooled.design import Design
from surveillance.nowcast.pooled.features import HORIZONS

PENALTY = 0.3
# A row with errors of this size has a weight of 1. A smooth series' rows weigh more, and so are shrunk less.
USUAL_ERROR = 0.07
# The rows of a season are much alike, so beyond about this many they add little, and the penalty grows.
FEW_ROWS = 3000
AREA_PENALTY = 1.0
# Smaller features are shrunk harder by the one penalty.
POSITION_SIZE, HOLIDAY_SIZE, SEASON_SIZE = 0.15, 0.3, 0.03
ROUNDS = 2


def _common(design: Design) -> Floats:
    return np.hstack(
        [
            design.moves,
            design.bends,
            POSITION_SIZE * design.positions,
            HOLIDAY_SIZE * design.holidays,
            SEASON_SIZE * design.season,
        ]
    )


def _solve(X: Floats, y: Floats, weights: Floats, penalty: float) -> Floats:
    root = np.sqrt(weights)
    weighted = X * root[:, None]
    gram = weighted.T @ weighted + penalty * np.eye(X.shape[1])
    return np.asarray(np.linalg.solve(gram, (y * root) @ weighted), float)


def huber_ridge(X: Floats, y: Floats, weights: Floats, unit: Floats, penalty: float) -> tuple[Floats, Floats]:
    """Errors beyond `unit` count linearly rather than squared. Returns coefficients and the rows' weights."""
    coefficients = np.zeros(X.shape[1])
    for _ in range(ROUNDS):
        robust = weights * unit / np.maximum(np.abs(y - X @ coefficients), unit)
        coefficients = _solve(X, y, robust, penalty)
    return coefficients, robust


def fit_ridge(design: Design, changes: Floats, weights: Floats, areas: Ints) -> Floats:
    """The coefficients [areas + 1, HORIZONS, features]. The last serve an area that was not seen."""
    common, units = _common(design), design.error_unit
    penalty = PENALTY * np.sqrt(1 + len(weights) / FEW_ROWS)
    area_count = int(areas.max(initial=-1)) + 1
    found = np.zeros((area_count + 1, len(HORIZONS), common.shape[1] + design.ahead.shape[2]))
    precision = (USUAL_ERROR / units[:, 0]) ** 2
    for place in range(len(HORIZONS)):
        known = np.isfinite(changes[:, place])
        X, y = np.hstack([common, design.ahead[:, place]])[known], changes[known, place]
        found[:, place], robust = huber_ridge(
            X, y, (weights * precision)[known], units[known, place], penalty
        )
        if area_count > 1:
            remaining = y - X @ found[-1, place]
            for area in range(area_count):
                rows = areas[known] == area
                found[area, place] += _solve(X[rows], remaining[rows], robust[rows], AREA_PENALTY * penalty)
    return found


def ridge_changes(coefficients: Floats, design: Design) -> Floats:
    """[rows, HORIZONS], by one area's coefficients."""
    common, ahead = np.split(coefficients, [-design.ahead.shape[2]], axis=1)
    changes: Floats = _common(design) @ common.T + (design.ahead * ahead).sum(-1)
    return changes
