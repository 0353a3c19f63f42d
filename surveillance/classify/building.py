"""Builds the English model that ships in the package."""

import warnings
from collections.abc import Sequence
from itertools import compress
from typing import Protocol

import numpy as np
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from surveillance.arrays import Floats, Ints
from surveillance.classify import tagger as tagging
from surveillance.classify.english import english_features
from surveillance.classify.error_rates import VERDICTS, ErrorRates, measure, verdict_numbers
from surveillance.classify.keywords import has_keyword
from surveillance.classify.learning import Calibration, held_out_logits, train, train_stages
from surveillance.classify.model import Classifier, Era
from surveillance.classify.recombination import recombine
from surveillance.classify.tokens import tokenise
from surveillance.classify.topics import PRIOR, Topics
from surveillance.readers.labels import Labelled
from surveillance.text.counting import presence
from surveillance.text.language import ENGLISH
from surveillance.text.tokens import stem_texts

# The published labels are outnumbered, and are the only ones from a pandemic.
PUBLISHED_WEIGHT = 2
MADE_UP_PER_POST = 16
SPLICED_AT = r"flu|h1n1"
MOST_WORDS = 31  # About as many as fitted in a tweet of 2009.
# Being outnumbered also makes the gate slow to say that a post is of their era.
GATE_SLOPE, GATE_SHIFT = 2, 2
SCORE_BANDS = 5
STRATA = SCORE_BANDS * len(VERDICTS)
TOPICS = 12
MIN_POSTS_PER_STEM = 25
SICKBED_WORDS = "bed sick feel fever sleep ugh"


class Teacher(Protocol):
    def fit(self, texts: Sequence[str], labels: Floats, passes: int = 1) -> None: ...

    def probabilities(self, texts: Sequence[str]) -> Floats: ...


def build(
    published: Labelled,
    recent: Labelled,
    unlabelled: list[str],
    tagged: Sequence[tagging.Tagged],
    teacher: Teacher | None,
) -> Classifier:
    tagger, labelled = train_tagger(tagged), published.texts + recent.texts
    made_up, unread, taught = _lessons(teacher, published, recent, unlabelled)
    X = english_features(tokenise(labelled + made_up + unread), tagger)
    # Made-up posts repeat their sources, and must not make the features of a single post look common.
    X.data *= np.bincount(X[: len(labelled)].indices, minlength=X.shape[1])[X.indices] >= 2
    X.eliminate_zeros()
    sizes = list(map(len, (published.texts, recent.texts, made_up, unread)))
    era, labels = np.repeat([1.0, 0, 1, 0], sizes), np.r_[published.labels, recent.labels, taught]
    importance = np.repeat([PUBLISHED_WEIGHT, 1.0, 1, 1], sizes)[:, None].repeat(labels.shape[1], 1)
    importance[len(labelled) :, 1:] = taught[:, :1]  # The later stages are given that a post is related.
    calibration = Calibration.fit(held_out_logits(X, labels, importance, era), labels, importance)
    weights, intercepts = train_stages(X, labels, importance, era, calibration)
    gate, shift = train(X[: len(labelled)], era[: len(labelled), None])
    gate, shift = GATE_SLOPE * gate, GATE_SLOPE * (shift + GATE_SHIFT)
    corrections = Era(np.c_[gate, weights[1]], np.r_[shift, intercepts[1]])
    return Classifier(ENGLISH, weights[0], intercepts[0], tagger, train_topics(unlabelled), corrections)


def _lessons(
    teacher: Teacher | None, published: Labelled, recent: Labelled, unlabelled: list[str]
) -> tuple[list[str], list[str], Floats]:
    """Posts made up from the published ones, recent ones without a label, and the teacher's view of both."""
    if teacher is None:
        return [], [], recent.labels[:0]
    teacher.fit(*Labelled.joined([*[published] * PUBLISHED_WEIGHT, recent]))
    count = MADE_UP_PER_POST * len(published.texts)
    made_up = recombine(published.texts, recent.texts, count, keyword=SPLICED_AT, max_words=MOST_WORDS)
    unread = _unread(unlabelled, recent)
    return made_up, unread, teacher.probabilities(made_up + unread)


def _unread(unlabelled: list[str], recent: Labelled) -> list[str]:
    rest = sorted(set(unlabelled) - set(recent.texts))
    return list(compress(rest, has_keyword(rest, ENGLISH)))


def error_rates(
    model: Classifier, published: Labelled, recent: Labelled, unlabelled: list[str]
) -> ErrorRates:
    """By cross-validation without the teacher, which has seen every label.

    Most recent posts were labelled for being hard, so each also stands for the unlabelled ones that score
    as it does.
    """
    texts, labels = published.texts + recent.texts, np.r_[published.labels, recent.labels]
    is_recent = np.arange(len(texts)) >= len(published.texts)
    importance = np.where(is_recent, 1.0, PUBLISHED_WEIGHT)[:, None].repeat(labels.shape[1], 1)
    X = model.features(tokenise(texts))
    logits = held_out_logits(X, labels, importance, era=np.where(is_recent, 0.0, 1.0))
    held_out = Calibration.fit(logits, labels, importance).probabilities(logits)
    read = has_keyword(texts, ENGLISH)
    strata = _strata(held_out[is_recent & read])
    unread = np.bincount(_strata(model.probabilities(_unread(unlabelled, recent))), minlength=STRATA)
    stands_for = read.astype(float)
    stands_for[is_recent & read] += unread[strata] / np.bincount(strata)[strata]
    return measure(labels, held_out, stands_for)


def _strata(probabilities: Floats) -> Ints:
    band = np.minimum(probabilities[:, 0] * probabilities[:, 1] * SCORE_BANDS, SCORE_BANDS - 1).astype(
        np.int64
    )
    return verdict_numbers(probabilities) * SCORE_BANDS + band


def train_tagger(tagged: Sequence[tagging.Tagged]) -> tagging.Tagger:
    X = tagging.token_matrix([tokens for tokens, _ in tagged])
    columns = np.unique(X.indices)
    model = LogisticRegression(C=3, fit_intercept=False, max_iter=60)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # It has stopped gaining by then.
        model.fit(X[:, columns], [tagging.TAGS.index(tag) for _, tags in tagged for tag in tags])
    weights = np.zeros((tagging.COLUMNS, len(tagging.TAGS)))
    weights[np.ix_(columns, model.classes_)] = model.coef_.T
    return tagging.Tagger(weights)


def train_topics(texts: list[str]) -> Topics:
    """Latent Dirichlet allocation. A topic is about illness if it favours the words of the sickbed."""
    distinct = sorted(set(texts))
    batch = stem_texts(
        [text for text, kept in zip(distinct, has_keyword(distinct, ENGLISH), strict=True) if kept], ENGLISH
    )
    frequency = presence(batch, batch.vocabulary).sum(axis=0)
    # Words that are in nearly every post, such as "flu", tell no topic from another.
    stems = sorted(
        s
        for s, posts in zip(batch.vocabulary, frequency, strict=True)
        if MIN_POSTS_PER_STEM <= posts < batch.size / 2
    )
    model = LatentDirichletAllocation(
        TOPICS, doc_topic_prior=PRIOR, max_iter=8, max_doc_update_iter=20, random_state=0
    )
    counts = model.fit(presence(batch, stems).astype(float)).components_
    weights = counts / counts.sum(1, keepdims=True)
    sickbed = weights[:, np.isin(stems, stem_texts([SICKBED_WORDS], ENGLISH).in_order())].sum(1)
    return Topics(stems, weights, sickbed > sickbed.mean())
