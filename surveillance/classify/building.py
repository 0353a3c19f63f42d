"""Builds the English model that ships in the package."""

import warnings
from collections.abc import Sequence

import numpy as np
from scipy.special import expit
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from surveillance.classify import tagger as tagging
from surveillance.classify.features import ALL_GROUPS, feature_matrix, parse
from surveillance.classify.keywords import has_keyword
from surveillance.classify.learning import held_out_logits, train, train_stages
from surveillance.classify.model import Classifier, Era
from surveillance.classify.topics import PRIOR, Topics
from surveillance.readers.labels import Labelled
from surveillance.text.counting import presence
from surveillance.text.language import ENGLISH
from surveillance.text.tokens import stem_texts

# The published labels are outnumbered, and are the only ones from a pandemic.
PUBLISHED_WEIGHT = 2
TOPICS = 12
MIN_POSTS_PER_STEM = 25
SICKBED_WORDS = "bed sick feel fever sleep ugh"


def build(
    published: Labelled, recent: Labelled, unlabelled: list[str], tagged: Sequence[tagging.Tagged]
) -> Classifier:
    tagger = train_tagger(tagged)
    X = feature_matrix(parse(published.texts + recent.texts, tagger), ALL_GROUPS)
    is_published = (np.arange(X.shape[0]) < len(published.texts)).astype(np.float64)
    gate, gate_intercept = train(X, is_published[:, None], calibrate=False)
    # Held out, so that training sees the same doubt about a post's era as later use does.
    era = expit(held_out_logits(X, is_published, np.ones(len(is_published))))
    labels = np.r_[published.labels, recent.labels]
    weights, intercepts = train_stages(X, labels, np.where(is_published, PUBLISHED_WEIGHT, 1.0), era)
    corrections = Era(np.c_[gate, weights[1]], np.r_[gate_intercept, intercepts[1]])
    return Classifier(ENGLISH, weights[0], intercepts[0], tagger, train_topics(unlabelled), corrections)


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
