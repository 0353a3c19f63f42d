"""A tagger for the ARK parts of speech (Gimpel et al. 2011): a log-linear model of each word in context."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce
from operator import iadd

import numpy as np
from scipy.sparse import csr_array

from surveillance.arrays import Floats, Ints
from surveillance.classify.hashing import hashed, hashed_matrix

TAGS = "NO^SZVAR!DP&TX#@~UE$,GLMY"
COLUMNS = 2**16
OFFSETS = (-2, -1, 0, 1, 2)

Tagged = tuple[list[str], str]  # Tokens, and a letter for each.


@lru_cache(maxsize=25_000)
def _word_features(word: str) -> tuple[list[int], ...]:
    """For each offset, what the word says about the token that it is that far from."""
    lower = (
        "@user"
        if word.startswith("@") and len(word) > 1
        else "http"
        if word.startswith("http")
        else word.lower()
    )
    shape = re.sub(r"(.)\1+", r"\1", re.sub(r"\d", "9", re.sub("[a-z]", "a", re.sub("[A-Z]", "A", word))))[:5]
    affixes = [f"{lower[:n]}-" for n in (1, 2, 3, 4)] + [f"-{lower[-n:]}" for n in (1, 2, 3, 4)]
    own = ["bias", f"={lower}", f"shape {shape}", "~" + re.sub(r"(.)\1+|'", r"\1", lower), *affixes]
    near = [f"={lower}", f"shape {shape}", f"-{lower[-2:]}", f"-{lower[-3:]}"]
    return tuple(
        hashed(f"{offset} {name}" for name in (own, near, near[:1])[abs(offset)]) for offset in OFFSETS
    )


def _in_context(posts: Sequence[list[str]]) -> list[tuple[csr_array, Ints]]:
    """For each offset, the features of every distinct word, and which word is there for each token."""
    numbers = {"": 0}
    padded = np.array(
        [0, 0, *(numbers.setdefault(w, len(numbers)) for post in posts for w in (*post, "", ""))]
    )
    features, tokens = list(map(_word_features, numbers)), np.flatnonzero(padded)
    return [
        (hashed_matrix([word[n] for word in features], COLUMNS), padded[tokens + offset])
        for n, offset in enumerate(OFFSETS)
    ]


def token_matrix(posts: Sequence[list[str]]) -> csr_array:
    return sum(words[rows] for words, rows in _in_context(posts))


@dataclass(frozen=True)
class Tagger:
    weights: Floats  # [COLUMNS, tags]

    def tag(self, posts: Sequence[list[str]]) -> list[str]:
        scores = reduce(iadd, ((words @ self.weights)[rows] for words, rows in _in_context(posts)))
        tags = "".join([TAGS[n] for n in scores.argmax(1).tolist()])
        ends = np.cumsum([len(post) for post in posts]).tolist()
        return [tags[end - len(post) : end] for post, end in zip(posts, ends, strict=True)]

    def accuracy(self, tagged: Sequence[Tagged]) -> float:
        found, right = (
            "".join(self.tag([tokens for tokens, _ in tagged])),
            "".join(tags for _, tags in tagged),
        )
        return float(np.mean([a == b for a, b in zip(found, right, strict=True)]))
