"""Features from classes of words, such as symptoms or kin, for a language that has no tagger.

The classes have the same names in every language, so labels in one language teach the others.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from surveillance.arrays import Ints, Mask
from surveillance.classify.features import counted, feature_matrix, layout, n_grams, near_words, word_parts
from surveillance.classify.hashing import Feature, Names
from surveillance.classify.keywords import has_keyword
from surveillance.classify.tokens import Tokens

SIDES = {"just before": (-3, -1), "just after": (1, 3), "before": (-7, -1), "after": (1, 7)}
NEXT_TO = {"one before": (-1, -1), "two before": (-2, -1), "one after": (1, 1), "either side": (-1, 1)}
SENTENCE_END = r"^(?:[.!?]|$)"


@dataclass(frozen=True)
class Lexicon:
    names: list[str]
    patterns: list[str]  # For each class, a regular expression for a token in lower case.

    @classmethod
    def of(cls, classes: dict[str, list[str]]) -> "Lexicon":
        """In a word, * stands for any letters. It is also found in a hashtag, or beside an apostrophe."""
        choices = ("|".join(map(re.escape, words)).replace(r"\*", r"\w*") for words in classes.values())
        return cls(list(classes), [f"(?:^|['#])(?:{choice})(?:$|')" for choice in choices])

    def classes_of(self, words: list[str]) -> Mask:
        """[words, classes]"""
        column = pl.Series(words, dtype=pl.String)
        return np.column_stack([column.str.contains(pattern).to_numpy() for pattern in self.patterns])

    def features(self, tokens: Tokens, language: str) -> csr_array:
        of_word = self.classes_of(tokens.lower_case)
        members = of_word[tokens.numbers]
        flu = np.flatnonzero(has_keyword(tokens.lower_case, language)[tokens.numbers])
        first_class = ("a " + Names.of(self.names))[of_word.argmax(1)[tokens.numbers]]
        outline = first_class.where(of_word.sum(1)[tokens.numbers] > 0, tokens.words)
        found = [
            *n_grams(tokens, tokens.words),
            *n_grams(tokens, outline),
            *layout(tokens),
            *counted({name: tokens.per_post(members[:, n]) for n, name in enumerate(self.names)}),
            *near_words(tokens, flu),
            *self._near_flu(tokens, members, outline, flu),
            *self._in_sentence_with_flu(tokens, members, flu),
        ]
        return feature_matrix(tokens, found, minor=word_parts(tokens))

    def _near_flu(self, tokens: Tokens, members: Mask, outline: Names, flu: Ints) -> Iterator[Feature]:
        for side, reach in SIDES.items():
            near = tokens.neighbours(flu, *reach)
            which, word_class = np.nonzero(members[near])
            yield tokens.post[near[which]], (f"class {side} " + Names.of(self.names))[word_class]
        for side, reach in NEXT_TO.items():
            yield tokens.post[flu], f"{side} " + tokens.run(outline, flu, *reach, separator=" ")

    def _in_sentence_with_flu(self, tokens: Tokens, members: Mask, flu: Ints) -> Iterator[Feature]:
        """Each word, each class and each pair of classes."""
        sentence = np.cumsum(tokens.matching(SENTENCE_END))
        inside = np.flatnonzero(np.isin(sentence, sentence[flu]) & tokens.real)
        yield tokens.post[inside], "with flu " + tokens.words[inside]
        which, word_class = np.nonzero(members[inside])
        has = np.zeros((tokens.size, len(self.names)), bool)
        has[tokens.post[inside[which]], word_class] = True
        post, first, second = np.nonzero(np.triu(has[:, :, None] & has[:, None, :]))
        pairs = Names.of(f"with flu {one} {other}" for one, other in product(self.names, repeat=2))
        yield post, pairs[first * len(self.names) + second]
