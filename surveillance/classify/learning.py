"""L2-regularised log-linear models, from scratch or on top of an existing one."""

from dataclasses import replace

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array, hstack
from scipy.sparse.linalg import LinearOperator
from scipy.special import expit

from surveillance.arrays import Floats
from surveillance.classify.features import COLUMNS
from surveillance.classify.model import STAGES, Classifier

FOLDS = 4
PENALTY = 0.067
# On top of an existing model. At this strength a few labels move little but posts much like their own.
UPDATE_PENALTY = 0.5


def fit_logistic(
    X: csr_array | LinearOperator | Floats,
    y: Floats,
    weights: Floats,
    penalty: Floats,
    offset: Floats | float = 0,
) -> Floats:
    """The coefficients of X. `penalty` is per column, and `y` may be a probability."""
    scale = 1 / np.sqrt(penalty)  # Equal penalties suit the optimiser.

    def loss(scaled: Floats) -> tuple[float, Floats]:
        logits = X @ (scaled * scale) + offset
        value = weights @ (np.logaddexp(0, logits) - y * logits) + scaled @ scaled / 2
        return float(value), X.T @ (weights * (expit(logits) - y)) * scale + scaled

    found = minimize(
        loss,
        np.zeros(X.shape[1]),
        jac=True,
        method="L-BFGS-B",
        options={"maxiter": 150, "ftol": 1e-6, "maxcor": 5},
    )
    coefficients: Floats = found.x * scale
    return coefficients


def _fit_stage(X: csr_array, y: Floats, weights: Floats, era: Floats | None) -> tuple[Floats, Floats]:
    """Weights [COLUMNS, 2] and intercepts: for every post, and to be added in proportion to its `era`.

    With an era, each feature has a shared copy and one for each side (Daumé 2007). Features that lean
    towards one class are penalised less (Wang and Manning 2012).
    """
    # A feature of a single post would only memorise it.
    columns = np.flatnonzero(np.bincount(X.indices, minlength=COLUMNS) >= 2)
    X = X[:, columns]
    yes, no = ((X > 0).T @ share + 1 for share in (y, 1 - y))
    lean = np.abs(np.log(yes / yes.sum() / no * no.sum())) + 0.1 if len(columns) else yes
    X, penalty = hstack([X, np.ones((len(y), 1))], format="csr"), np.r_[PENALTY / lean**2, 1]
    if era is None:
        fitted = np.c_[fit_logistic(X, y, weights, penalty), np.zeros(len(penalty))]
    else:
        # The same model as [X, X * era, X * (1 - era)], at a third of the work.
        sides = np.c_[np.ones(len(y)), era, 1 - era]
        copies = LinearOperator(
            (len(y), 3 * X.shape[1]),
            matvec=lambda v: ((X @ v.reshape(-1, 3)) * sides).sum(1),
            rmatvec=lambda u: (X.T @ (sides * u.reshape(-1, 1))).ravel(),
            dtype=float,
        )
        shared, old, new = fit_logistic(copies, y, weights, 2 * penalty.repeat(3)).reshape(-1, 3).T
        fitted = np.c_[shared + new, old - new]
    coefficients = np.zeros((COLUMNS, 2))
    coefficients[columns] = fitted[:-1]
    return coefficients, fitted[-1]


def held_out_logits(X: csr_array, y: Floats, weights: Floats, era: Floats | None = None) -> Floats:
    logits, fold = np.empty(len(y)), np.arange(len(y)) % FOLDS
    for out in (fold == number for number in range(FOLDS)):
        coefficients, intercepts = _fit_stage(
            X[~out], y[~out], weights[~out], None if era is None else era[~out]
        )
        every, extra = (X[out] @ coefficients + intercepts).T
        logits[out] = every if era is None else every + era[out] * extra
    return logits


def train_stages(
    X: csr_array, labels: Floats, weights: Floats, era: Floats | None = None, *, calibrate: bool = True
) -> tuple[Floats, Floats]:
    """Weights [2, COLUMNS, stages] and intercepts [2, stages], from labels that are NaN where unknown.

    `weights` has one for each label. A label between 0 and 1 is a teacher's, and is not calibrated against.
    """
    coefficients, intercepts = np.zeros((2, COLUMNS, labels.shape[1])), np.zeros((2, labels.shape[1]))
    for stage, column in enumerate(labels.T):
        rows = np.flatnonzero(~np.isnan(column))
        known = X[rows], column[rows], weights[rows, stage], None if era is None else era[rows]
        fitted, constants = _fit_stage(*known)
        slope, shift = 1, 0
        if calibrate and len(rows) >= 10 * FOLDS:  # Platt scaling.
            real = np.isin(column[rows], (0, 1))
            logits, rows = held_out_logits(*known)[real], rows[real]
            design = np.c_[logits, np.ones(len(rows))]
            change = fit_logistic(design, column[rows], weights[rows, stage], np.full(2, 4.0), logits)
            slope, shift = change + np.array([1, 0])
        coefficients[:, :, stage], intercepts[:, stage] = slope * fitted.T, slope * constants + [shift, 0]
    return coefficients, intercepts


def train(X: csr_array, labels: Floats, *, calibrate: bool = True) -> tuple[Floats, Floats]:
    """Weights [COLUMNS, stages] and intercepts, with every post alike."""
    coefficients, intercepts = train_stages(X, labels, np.ones(labels.shape), calibrate=calibrate)
    return coefficients[0], intercepts[0]


def learn(language: str, base: Classifier | None, X: csr_array, labels: Floats) -> Classifier:
    """With a `base`, the weights are held near its own. A stage that has only one class is left as it is."""
    if base is None:
        return Classifier(language, *train(X, labels))
    coefficients, logits = base.weights.copy(), base.logits(X)
    for stage in range(len(STAGES)):
        rows = np.flatnonzero(~np.isnan(labels[:, stage]))
        if len(np.unique(labels[rows, stage])) > 1:
            columns = np.unique(X[rows].indices)
            penalty = np.full(len(columns), UPDATE_PENALTY)
            change = fit_logistic(
                X[rows][:, columns], labels[rows, stage], np.ones(len(rows)), penalty, logits[rows, stage]
            )
            coefficients[columns, stage] += change
    return replace(base, weights=coefficients)


def held_out_probabilities(language: str, base: Classifier | None, X: csr_array, labels: Floats) -> Floats:
    """Each post's probabilities from a model that learned from the other folds."""
    found, fold = np.empty(labels.shape), np.arange(len(labels)) % FOLDS
    for number in np.unique(fold):
        model = learn(language, base, X[fold != number], labels[fold != number])
        found[fold == number] = expit(model.logits(X[fold == number]))
    return found
