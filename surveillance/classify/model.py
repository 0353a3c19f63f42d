"""The three classifiers in stages, and their file format: NumPy arrays in a zip, never a pickle."""

import io
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from surveillance.arrays import Floats, Mask
from surveillance.classify.features import ALL_GROUPS, ANY_LANGUAGE_GROUPS, feature_matrix, parse
from surveillance.classify.keywords import has_keyword
from surveillance.classify.tagger import Tagger
from surveillance.classify.topics import Topics
from surveillance.classify.versions import SHIPPED
from surveillance.post_classes import CLASSES
from surveillance.text.tokens import Texts

STAGES = ("related", "infection", "self")
BATCH = 1500


def _product(features: csr_array, weights: Floats) -> Floats:
    """Loaded weights are single precision, to save memory. SciPy would convert them all, at every call."""
    product: Floats = features.astype(weights.dtype) @ weights
    return product


class Era(NamedTuple):
    """Corrections for posts that read like those of 2009, whose labels follow other conventions."""

    weights: Floats  # [feature columns, 1 + STAGES]. The first column tells such posts from recent ones.
    intercepts: Floats

    def corrections(self, features: csr_array) -> Floats:
        logits: Floats = _product(features, self.weights) + self.intercepts
        likeness: Floats = expit(logits[:, :1])
        return likeness * logits[:, 1:]


@dataclass(frozen=True)
class Classifier:
    language: str
    weights: Floats  # [feature columns, STAGES]
    intercepts: Floats
    tagger: Tagger | None = None
    topics: Topics | None = None
    era: Era | None = None

    def features(self, texts: Texts) -> csr_array:
        return feature_matrix(parse(texts, self.tagger), ALL_GROUPS if self.tagger else ANY_LANGUAGE_GROUPS)

    def logits(self, features: csr_array) -> Floats:
        logits: Floats = _product(features, self.weights) + self.intercepts
        return logits + self.era.corrections(features) if self.era else logits

    def probabilities(self, texts: Texts) -> Floats:
        """[posts, STAGES], the last two given that the post is related. Without a keyword it is not."""
        found = np.empty((len(texts), len(STAGES)))
        for first in range(0, len(texts), BATCH):
            found[first : first + BATCH] = expit(self.logits(self.features(texts[first : first + BATCH])))
        found[:, 0] *= has_keyword(texts, self.language)
        return found

    def classes(self, texts: Texts) -> Mask:
        """[posts, CLASSES]. Only posts with a keyword are read."""
        found = np.zeros((len(texts), len(CLASSES)), bool)
        rows = np.flatnonzero(has_keyword(texts, self.language))
        if len(rows):
            chosen = [texts[n] for n in rows.tolist()]
            related, infection, by_self = (self.probabilities(chosen) >= 0.5).T
            topic = self.topics.about_illness(chosen) if self.topics else np.zeros(len(rows), bool)
            ill = related & infection
            found[rows] = np.c_[np.ones(len(rows)), related, ill, ill & by_self, related & ~infection, topic]
        return found

    def to_bytes(self) -> bytes:
        arrays = {
            "language": np.array(self.language),
            "weights": self.weights.T.astype("<f2"),
            "intercepts": self.intercepts,
        }
        if self.tagger:
            arrays["tagger"] = self.tagger.weights.astype("<f2")
        if self.topics:
            arrays |= {
                "stems": np.array(self.topics.stems),
                "topics": self.topics.weights.astype("<f4"),
                "of_illness": self.topics.of_illness,
            }
        if self.era:
            arrays |= {"era": self.era.weights.T.astype("<f2"), "era_intercepts": self.era.intercepts}
        file = io.BytesIO()
        np.savez_compressed(file, allow_pickle=False, **arrays)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> "Classifier":
        with np.load(io.BytesIO(content), allow_pickle=False) as arrays:
            return cls(
                str(arrays["language"]),
                np.ascontiguousarray(arrays["weights"].T, np.float32),
                arrays["intercepts"],
                Tagger(arrays["tagger"].astype(float)) if "tagger" in arrays else None,
                Topics(arrays["stems"].tolist(), arrays["topics"].astype(float), arrays["of_illness"])
                if "topics" in arrays
                else None,
                Era(np.ascontiguousarray(arrays["era"].T, np.float32), arrays["era_intercepts"])
                if "era" in arrays
                else None,
            )


def verdicts(probabilities: Floats) -> list[str]:
    labels = np.select(
        [probabilities[:, 0] < 0.5, probabilities[:, 1] < 0.5], ["unrelated", "awareness"], "infection"
    )
    return list(labels.tolist())


@cache
def shipped() -> Classifier:
    return Classifier.from_bytes(SHIPPED.read_bytes())
