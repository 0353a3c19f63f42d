"""The three classifiers in stages, and their file format: NumPy arrays in a zip, never a pickle."""

import io
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.sparse import csr_array
from scipy.special import expit

from surveillance.arrays import Floats
from surveillance.classify.english import english_features
from surveillance.classify.error_rates import AWARENESS, OTHERS, SELF, UNRELATED, verdict_numbers
from surveillance.classify.features import plain_features
from surveillance.classify.keywords import has_keyword
from surveillance.classify.lexicon import Lexicon
from surveillance.classify.network import Network
from surveillance.classify.tagger import Tagger
from surveillance.classify.tokens import Tokens, tokenise
from surveillance.classify.topics import Topics
from surveillance.classify.versions import SHIPPED
from surveillance.post_classes import CLASSES
from surveillance.text.language import ENGLISH
from surveillance.text.tokens import Stemmed, Texts

STAGES = ("related", "infection", "self")
BATCH = 2500
LABELS = {UNRELATED: "unrelated", AWARENESS: "awareness", OTHERS: "infection", SELF: "infection"}
# The classes that cannot be counted without each stage.
RESTS_ON = {
    "related": ("all flu", "awareness"),
    "infection": ("infection", "infection by self", "awareness"),
    "self": ("infection by self",),
}


def _product(features: csr_array, weights: Floats) -> Floats:
    """Loaded weights are single precision, to save memory. SciPy would convert them all, at every call."""
    values = features.data.astype(weights.dtype)
    product: Floats = csr_array((values, features.indices, features.indptr), shape=features.shape) @ weights
    return product


class Era(NamedTuple):
    """Corrections for posts that read like those of 2009, whose labels follow other conventions."""

    weights: Floats  # [feature columns, 1 + STAGES]. The first column tells such posts from recent ones.
    intercepts: Floats

    def corrections(self, products: Floats) -> Floats:
        logits: Floats = products + self.intercepts
        likeness: Floats = expit(logits[:, :1])
        return likeness * logits[:, 1:]


@dataclass(frozen=True)
class Classifier:
    language: str
    weights: Floats  # [feature columns, STAGES]
    intercepts: Floats  # NaN for a stage that had too few labels to be learned.
    tagger: Tagger | None = None
    topics: Topics | None = None
    era: Era | None = None
    lexicon: Lexicon | None = None
    network: Network | None = None  # It reads the lexicon's classes too.

    def features(self, tokens: Tokens) -> csr_array:
        if self.tagger:
            return english_features(tokens, self.tagger)
        return self.lexicon.features(tokens, self.language) if self.lexicon else plain_features(tokens)

    @cached_property
    def _all_weights(self) -> Floats:
        """Side by side, as the time goes on fetching each feature's row from memory."""
        return np.hstack([self.weights, self.era.weights]) if self.era else self.weights

    def logits(self, tokens: Tokens, features: csr_array) -> Floats:
        own, of_era = np.hsplit(_product(features, self._all_weights), [len(STAGES)])
        logits: Floats = own + self.intercepts
        if self.era:
            logits += self.era.corrections(of_era)
        if self.network and self.lexicon:
            logits += self.network.logits(tokens, self.lexicon, self.language)
        return logits

    def probabilities(self, texts: Texts) -> Floats:
        """[posts, STAGES], the last two given that the post is related. Without a keyword it is not."""
        found = np.empty((len(texts), len(STAGES)))
        for first in range(0, len(texts), BATCH):
            tokens = tokenise(texts[first : first + BATCH])
            found[first : first + BATCH] = expit(self.logits(tokens, self.features(tokens)))
        found[~has_keyword(texts, self.language), 0] = 0
        return found

    @property
    def uncounted(self) -> set[str]:
        """The classes that rest on a stage which was not learned."""
        missing = compress(STAGES, np.isnan(self.intercepts))
        return {name for stage in missing for name in RESTS_ON[stage]}

    def classes(self, texts: Texts, stemmed: Stemmed) -> Floats:
        """[posts, CLASSES]: 1, 0, or NaN for an uncounted class. Only posts with a keyword are read."""
        found = np.zeros((len(texts), len(CLASSES)))
        rows = np.flatnonzero(has_keyword(texts, self.language))
        if len(rows):
            chosen = pl.Series(texts, dtype=pl.String).gather(rows)
            # Copies, such as a shared headline, are read once.
            copy_of = chosen.rank("dense").to_numpy() - 1
            said = verdict_numbers(self.probabilities(chosen.unique().sort()))[copy_of]
            members = {
                "keywords": True,
                "all flu": said != UNRELATED,
                "infection": np.isin(said, (OTHERS, SELF)),
                "infection by self": said == SELF,
                "awareness": said == AWARENESS,
                "topic model": self.topics.about_illness(stemmed, rows) if self.topics else False,
            }
            for column, name in enumerate(CLASSES):
                found[rows, column] = np.nan if name in self.uncounted else members[name]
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
        if self.lexicon:
            arrays |= {
                "word_classes": np.array(self.lexicon.names),
                "patterns": np.array(self.lexicon.patterns),
            }
        if self.network:
            arrays |= {f"network_{name}": part.astype("<f2") for name, part in self.network._asdict().items()}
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
                Tagger(arrays["tagger"].astype(np.float32)) if "tagger" in arrays else None,
                Topics(arrays["stems"].tolist(), arrays["topics"].astype(float), arrays["of_illness"])
                if "topics" in arrays
                else None,
                Era(np.ascontiguousarray(arrays["era"].T, np.float32), arrays["era_intercepts"])
                if "era" in arrays
                else None,
                Lexicon(arrays["word_classes"].tolist(), arrays["patterns"].tolist())
                if "patterns" in arrays
                else None,
                Network(*(arrays[f"network_{name}"].astype(np.float32) for name in Network._fields))
                if "network_embedding" in arrays
                else None,
            )


def verdicts(probabilities: Floats) -> list[str]:
    """Without the stage for infection, a post can only be called related."""
    said = verdict_numbers(probabilities)
    undecided = np.isnan(probabilities[:, 1]) & (said != UNRELATED)
    return [
        "related" if unsure else LABELS[number]
        for number, unsure in zip(said.tolist(), undecided, strict=True)
    ]


@cache
def shipped(language: str = ENGLISH) -> Classifier:
    return Classifier.from_bytes(SHIPPED[language].read_bytes())
