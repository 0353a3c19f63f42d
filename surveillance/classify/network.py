"""A small recurrent network that reads a post in both directions, in NumPy alone.

It is a gated recurrent unit (Cho et al. 2014) over word vectors that are sums of hashed parts of words
(Bojanowski et al. 2017). Unlike a log-linear model it can follow who is ill, and when.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from surveillance.arrays import Floats, Ints
from surveillance.classify.features import parts_of_words
from surveillance.classify.hashing import Names, hashed_matrix
from surveillance.classify.keywords import has_keyword
from surveillance.classify.lexicon import Lexicon
from surveillance.classify.tokens import Tokens

Singles = NDArray[np.float32]
PART_COLUMNS = 2**15
FORWARDS, BACKWARDS = range(2)


def word_features(tokens: Tokens, lexicon: Lexicon, language: str) -> csr_array:
    """[spellings, features]: the word and its parts, which add up to 1, then its classes and its case."""
    words = tokens.lower_case
    whole = hashed_matrix([(np.arange(len(words)), Names.of(words))], len(words), PART_COLUMNS)
    parts = whole + parts_of_words(words, PART_COLUMNS)
    traits = np.c_[
        lexicon.classes_of(words),
        has_keyword(words, language),
        list(map(str.istitle, tokens.spellings)),
        list(map(str.isupper, tokens.spellings)),
    ]
    return hstack([parts / parts.sum(axis=1)[:, None], csr_array(traits)], format="csr", dtype=np.float32)


def places_at(tokens: Tokens, posts: Ints, steps: Ints | int, direction: int) -> Ints:
    """Where in `tokens` a reader of each post is after so many steps."""
    return tokens.starts[posts] + steps if direction == FORWARDS else tokens.ends[posts] - 1 - steps


def _sigmoid(values: Singles) -> Singles:
    """Several times as fast as SciPy's, in single precision."""
    squashed: Singles = (np.tanh(values / 2) + 1) / 2
    return squashed


class Network(NamedTuple):
    """The gates are in PyTorch's order: reset, update, new state."""

    embedding: Singles  # [word features, word size]
    from_word: Singles  # [directions, word size, 3 * state size]
    word_bias: Singles  # [directions, 3 * state size]
    from_state: Singles  # [directions, state size, 3 * state size]
    state_bias: Singles  # [directions, 3 * state size]
    hidden: Singles  # [2 * state size, hidden size]
    hidden_bias: Singles
    output: Singles  # [hidden size, stages]
    output_bias: Singles

    def logits(self, tokens: Tokens, lexicon: Lexicon, language: str) -> Floats:
        """[posts, stages]"""
        words = word_features(tokens, lexicon, language) @ self.embedding
        summary = np.hstack([self._read(tokens, words, direction) for direction in (FORWARDS, BACKWARDS)])
        hidden = np.maximum(summary @ self.hidden + self.hidden_bias, 0)
        return np.asarray(hidden @ self.output + self.output_bias, float)

    def scaled(self, factors: Floats) -> "Network":
        """With the logit of each stage multiplied."""
        by_stage = factors.astype(np.float32)
        return self._replace(output=self.output * by_stage, output_bias=self.output_bias * by_stage)

    def _read(self, tokens: Tokens, words: Singles, direction: int) -> Singles:
        """[posts, state size]: the highest that each part of the state gets in a post."""
        of_words = words @ self.from_word[direction] + self.word_bias[direction]
        longest_first = np.argsort(-tokens.lengths)
        state = np.zeros((tokens.size, self.from_state.shape[1]), np.float32)
        highest = np.full_like(state, -1)  # No state is lower.
        for step in range(tokens.lengths.max(initial=0)):
            unfinished = np.count_nonzero(tokens.lengths > step)
            places = places_at(tokens, longest_first[:unfinished], step, direction)
            state = self._next(state[:unfinished], of_words[tokens.numbers[places]], direction)
            highest[:unfinished] = np.maximum(highest[:unfinished], state)
        return highest[np.argsort(longest_first)]

    def _next(self, state: Singles, of_word: Singles, direction: int) -> Singles:
        of_state = state @ self.from_state[direction] + self.state_bias[direction]
        word_reset, word_update, word_new = np.hsplit(of_word, 3)
        state_reset, state_update, state_new = np.hsplit(of_state, 3)
        new = np.tanh(word_new + _sigmoid(word_reset + state_reset) * state_new)
        following: Singles = new + _sigmoid(word_update + state_update) * (state - new)
        return following
