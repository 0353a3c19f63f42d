"""Posts to feature vectors: the paper's groups of features, and a few that help on today's posts."""

import re
from collections.abc import Callable, Collection
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from surveillance.classify.hashing import hashed, hashed_matrix
from surveillance.classify.tagger import Tagger
from surveillance.classify.templates import FLU_WORDS, TEMPLATES, Phrase, phrases
from surveillance.classify.tokens import tokenise
from surveillance.classify.word_classes import PHRASES, classes_of
from surveillance.text.tokens import MASKED_HANDLE, MASKED_LINK, Texts

COLUMNS = 2**20
HAPPY, SAD = re.compile(r"[:;=]-?[)D\]]|\(-?:|<3"), re.compile(r"[:;=]['-]?[(/\\\[]|\)-?:")
WORD_PARTS = "word parts"
# Each word has many parts, so each part counts for less.
PART_VALUE = 0.35


class Parsed:
    def __init__(self, tokens: list[str], tags: str) -> None:
        self.tokens, self.tags, self.words = tokens, tags, [token.lower() for token in tokens]

    @cached_property
    def phrases(self) -> list[Phrase]:
        return list(phrases(self.words, self.tags))


def n_grams(post: Parsed) -> list[str]:
    words = ["<", *post.words, ">"]
    pairs = [f"{first} {second}" for first, second in pairwise(words)]
    return post.words + pairs + [f"{pair} {third}" for pair, third in zip(pairs, words[2:], strict=False)]


def word_classes(post: Parsed) -> list[str]:
    found = [name for names in map(classes_of, post.words, post.tags) for name in names]
    found += filter(None, map(PHRASES.get, pairwise(post.words)))
    # A feature for the first word of a class, another for the second, and so on, makes a count.
    return [f"class {name} {count}" for name in set(found) for count in range(min(found.count(name), 4))]


def stylometry(post: Parsed) -> list[str]:
    emoticons = " ".join([token for token, tag in zip(post.tokens, post.tags, strict=True) if tag in "E,"])
    styles = {
        "retweet": "rt" in post.words,
        "hashtag": "#" in post.tags,
        "mention": MASKED_HANDLE in post.words,
        "link": MASKED_LINK in post.words,
        "emoticon": "E" in post.tags,
        "happy": HAPPY.search(emoticons),
        "sad": SAD.search(emoticons),
    }
    return [f"style {name}" for name, present in styles.items() if present]


def around_flu(post: Parsed) -> list[str]:
    """The words near "flu", by side, as most of a long post is about something else."""
    features = []
    for n, word in enumerate(post.words):
        if word in FLU_WORDS:
            before, tags = post.words[max(n - 6, 0) : n], post.tags[max(n - 3, 0) : n + 2]
            features += [f"before flu {near}" for near in before]
            features += [f"just before flu {near}" for near in before[-3:]]
            features += [f"after flu {near}" for near in post.words[n + 1 : n + 5]]
            features += [
                f"flu tags {tags}",
                f"flu after {' '.join(before[-3:])}",
                f"flu after {' '.join(before[-4:-1])} _",
            ]
    return features


def layout(post: Parsed) -> list[str]:
    """Headlines are told by their capitals and length."""
    capitals = sum(map(str.istitle, post.tokens)) / max(len(post.tokens), 1)
    return [
        f"capitals {int(capitals * 6)}",
        f"length {len(post.tokens).bit_length()}",
        f"opens {post.tags[:2]}",
    ]


def _template(read: Callable[[Phrase], list[str]]) -> Callable[[Parsed], list[str]]:
    return lambda post: [name for phrase in post.phrases for name in read(phrase)]


PAPER_GROUPS: dict[str, Callable[[Parsed], list[str]]] = {
    "n-grams": n_grams,
    "word classes": word_classes,
    "stylometry": stylometry,
    **{name: _template(read) for name, read in TEMPLATES.items()},
}
EXTRACTORS = {**PAPER_GROUPS, "around flu": around_flu, "layout": layout}
ALL_GROUPS = (*EXTRACTORS, WORD_PARTS)
# The rest need English, or its tagger.
ANY_LANGUAGE_GROUPS = ("n-grams", WORD_PARTS)


@lru_cache(maxsize=25_000)
def _word_parts(word: str) -> list[int]:
    padded = f"[{word[:30]}]"
    return hashed(f"part {padded[n : n + size]}" for size in (3, 4, 5) for n in range(len(padded) - size + 1))


def parse(texts: Texts, tagger: Tagger | None) -> list[Parsed]:
    tokens = tokenise(texts)
    return list(map(Parsed, tokens, tagger.tag(tokens) if tagger else [""] * len(tokens)))


def feature_matrix(posts: list[Parsed], groups: Collection[str]) -> csr_array:
    """A row of unit length for each post."""
    extractors = [extract for name, extract in EXTRACTORS.items() if name in groups]
    matrix = hashed_matrix(
        [hashed({name for extract in extractors for name in extract(post)}) for post in posts], COLUMNS
    )
    if WORD_PARTS in groups:
        parts = hashed_matrix(
            [[part for word in set(post.words) for part in _word_parts(word)] for post in posts], COLUMNS
        )
        parts.data[:] = PART_VALUE
        matrix += parts
    matrix.data /= np.repeat(np.sqrt(matrix.power(2).sum(axis=1)), np.diff(matrix.indptr))
    return matrix
