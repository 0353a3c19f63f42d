"""L2-regularised log-linear models, from scratch or on top of an existing one."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array, hstack
from scipy.sparse.linalg import LinearOperator
from scipy.special import expit

from surveillance.arrays import Floats, Ints
from surveillance.classify.features import COLUMNS, plain_features
from surveillance.classify.model import STAGES, Classifier
from surveillance.classify.tokens import tokenise
from surveillance.readers.labels import Labelled

FOLDS = 4
PENALTY = 0.067
# On top of an existing model. At this strength a few labels move little but posts much like their own.
UPDATE_PENALTY = 0.5
# Of each answer, for a stage to be learned from nothing.
MIN_LABELS = 10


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


def _stages(
    X: csr_array, labels: Floats, weights: Floats, era: Floats | None
) -> Iterator[tuple[Floats, Floats]]:
    for stage, column in enumerate(labels.T):
        rows = np.flatnonzero(~np.isnan(column))
        yield _fit_stage(X[rows], column[rows], weights[rows, stage], None if era is None else era[rows])


def folds_of(posts: int) -> Ints:
    return np.arange(posts) % FOLDS


def held_out_logits(X: csr_array, labels: Floats, weights: Floats, era: Floats | None = None) -> Floats:
    """[posts, stages], each from a model that learned from the other folds."""
    logits, fold = np.empty(labels.shape), folds_of(len(labels))
    for out in (fold == number for number in range(FOLDS)):
        fitted = _stages(X[~out], labels[~out], weights[~out], None if era is None else era[~out])
        for stage, (coefficients, intercepts) in enumerate(fitted):
            every, extra = (X[out] @ coefficients + intercepts).T
            logits[out, stage] = every if era is None else every + era[out] * extra
    return logits


class Calibration(NamedTuple):
    """Platt scaling, for each stage."""

    slopes: Floats
    shifts: Floats

    @classmethod
    def fit(cls, held_out: Floats, labels: Floats, weights: Floats) -> "Calibration":
        """A label between 0 and 1 is a teacher's, and is not calibrated against."""
        changes = np.zeros((labels.shape[1], 2))
        for stage, column in enumerate(labels.T):
            rows = np.flatnonzero(np.isin(column, (0, 1)))
            if len(rows) >= 10 * FOLDS:
                logits = held_out[rows, stage]
                design = np.c_[logits, np.ones(len(rows))]
                changes[stage] = fit_logistic(
                    design, column[rows], weights[rows, stage], np.full(2, 4.0), logits
                )
        return cls(1 + changes[:, 0], changes[:, 1])

    def probabilities(self, logits: Floats) -> Floats:
        found: Floats = expit(self.slopes * logits + self.shifts)
        return found


def train_stages(
    X: csr_array,
    labels: Floats,
    weights: Floats,
    era: Floats | None = None,
    calibration: Calibration | None = None,
) -> tuple[Floats, Floats]:
    """Weights [2, COLUMNS, stages] and intercepts [2, stages], from labels that are NaN where unknown.

    `weights` has one for each label.
    """
    coefficients, intercepts = np.zeros((2, COLUMNS, labels.shape[1])), np.zeros((2, labels.shape[1]))
    for stage, (fitted, constants) in enumerate(_stages(X, labels, weights, era)):
        coefficients[:, :, stage], intercepts[:, stage] = fitted.T, constants
    if calibration:
        coefficients *= calibration.slopes
        intercepts *= calibration.slopes
        intercepts[0] += calibration.shifts
    return coefficients, intercepts


def train(X: csr_array, labels: Floats) -> tuple[Floats, Floats]:
    """Weights [COLUMNS, stages] and intercepts, with every post alike and no calibration."""
    coefficients, intercepts = train_stages(X, labels, np.ones(labels.shape))
    return coefficients[0], intercepts[0]


def learn(language: str, labelled: Labelled) -> tuple[Classifier, Floats]:
    """From nothing but the labels. Also gives each post's probabilities by cross-validation."""
    X, labels = plain_features(tokenise(labelled.texts)), labelled.labels
    alike = np.ones(labels.shape)
    held_out = held_out_logits(X, labels, alike)
    calibration = Calibration.fit(held_out, labels, alike)
    coefficients, intercepts = train_stages(X, labels, alike, calibration=calibration)
    too_few = np.minimum((labels == 0).sum(axis=0), (labels == 1).sum(axis=0)) < MIN_LABELS
    intercepts[0, too_few] = held_out[:, too_few] = np.nan
    return Classifier(language, coefficients[0], intercepts[0]), calibration.probabilities(held_out)


def update(base: Classifier, labelled: Labelled) -> tuple[Classifier, Floats]:
    """With weights held near those of `base`. Also gives each post's probabilities by cross-validation."""
    tokens, labels = tokenise(labelled.texts), labelled.labels
    X = base.features(tokens)
    logits = base.logits(tokens, X)
    held_out, fold = np.empty(labels.shape), folds_of(len(labels))
    for out in (fold == number for number in np.unique(fold)):
        held_out[out] = expit(logits[out] + X[out] @ _changes(X[~out], logits[~out], labels[~out]))
    return replace(base, weights=base.weights + _changes(X, logits, labels)), held_out


def _changes(X: csr_array, logits: Floats, labels: Floats) -> Floats:
    """To the weights that gave `logits`. A stage that has only one class is left as it is."""
    changes = np.zeros((COLUMNS, len(STAGES)))
    for stage in range(len(STAGES)):
        rows = np.flatnonzero(~np.isnan(labels[:, stage]))
        if len(np.unique(labels[rows, stage])) > 1:
            columns = np.unique(X[rows].indices)
            penalty = np.full(len(columns), UPDATE_PENALTY)
            changes[columns, stage] = fit_logistic(
                X[rows][:, columns], labels[rows, stage], np.ones(len(rows)), penalty, logits[rows, stage]
            )
    return changes
