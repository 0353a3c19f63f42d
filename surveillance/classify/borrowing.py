"""Builds a shipped model for a language with few labels, which borrows from the labels of others."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from surveillance.arrays import Floats
from surveillance.classify.features import COLUMNS
from surveillance.classify.learning import FOLDS, Calibration, folds_of, held_out_logits, train_stages
from surveillance.classify.lexicon import Lexicon
from surveillance.classify.model import Classifier
from surveillance.classify.network import Network
from surveillance.classify.tokens import tokenise
from surveillance.readers.labels import Labelled

# Of a label in another language. By cross-validation, anything from 0.1 to 0.4 does as well.
BORROWED_WEIGHT = 0.15
# Of a post that was written for training. Those are tidier than real ones.
WRITTEN_WEIGHT = 0.5

# Gives a language's network, trained without one fold of the labels or with them all.
Taught = Callable[[str, int | None], Network]


class Material(NamedTuple):
    lexicon: Lexicon
    labelled: Labelled
    written: Labelled = Labelled.of({})  # Learned from, and never scored.

    def lessons(self, without_fold: int | None) -> Labelled:
        kept = folds_of(len(self.labelled.texts)) != without_fold
        return Labelled.joined([self.labelled.only(kept), self.written])


def build_borrowing(
    language: str, materials: Mapping[str, Material], taught: Taught | None = None
) -> tuple[Classifier, Floats]:
    """Also gives the probabilities of the language's own posts, by cross-validation.

    With `taught`, a network's logits are added to the log-linear model's. They err on different posts.
    """
    own = materials[language]
    real = slice(len(own.labelled.texts))
    X, labels, weights = _examples(language, materials)
    held_out = held_out_logits(X, labels, weights)[real]
    if taught:
        held_out += _held_out_of_networks(language, own, taught)
    calibration = Calibration.fit(held_out, labels[real], weights[real])
    coefficients, intercepts = train_stages(X, labels, weights, calibration=calibration)
    model = Classifier(language, coefficients[0], intercepts[0], lexicon=own.lexicon)
    if taught:
        model = replace(model, network=taught(language, None).scaled(calibration.slopes))
    return model, calibration.probabilities(held_out)


def _examples(language: str, materials: Mapping[str, Material]) -> tuple[csr_array, Floats, Floats]:
    """Features, labels and weights, with the language's real posts first."""
    own = materials[language]
    parts = [(language, own.labelled, 1.0), (language, own.written, WRITTEN_WEIGHT)]
    parts += [(code, materials[code].labelled, BORROWED_WEIGHT) for code in sorted({*materials} - {language})]
    X = vstack(
        [
            materials[code].lexicon.features(tokenise(part.texts), code)
            for code, part, _ in parts
            if part.texts
        ],
        format="csr",
    )
    # Only what the language's own posts share is of use: word classes, layout and the like.
    in_language = X[: len(own.labelled.texts) + len(own.written.texts)]
    X.data *= np.bincount(in_language.indices, minlength=COLUMNS)[X.indices] >= 2
    X.eliminate_zeros()
    labels = np.concatenate([part.labels for _, part, _ in parts])
    weights = np.concatenate([np.full(part.labels.shape, weight) for _, part, weight in parts])
    return X, labels, weights


def _held_out_of_networks(language: str, own: Material, taught: Taught) -> Floats:
    logits = np.empty(own.labelled.labels.shape)
    for fold in range(FOLDS):
        out = folds_of(len(logits)) == fold
        logits[out] = taught(language, fold).logits(
            tokenise(own.labelled.only(out).texts), own.lexicon, language
        )
    return logits
