"""Posts to feature vectors, and the features that need no knowledge of a language."""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np
from scipy.sparse import csr_array

from surveillance.arrays import Ints
from surveillance.classify.hashing import Feature, Names, hashed_matrix, present
from surveillance.classify.tokens import Tokens

COLUMNS = 2**20
# Each word has many parts, so each part counts for less.
MINOR_VALUE = 0.35
PART_SIZES = (3, 4, 5)
LONGEST_WORD = 30
HIGHEST_COUNT = 4
CAPITALS_STEPS = 6
# The words near "flu" count by side, as most of a long post is about something else.
SIDES = {"before flu": (-6, -1), "just before flu": (-3, -1), "after flu": (1, 4)}


def n_grams(tokens: Tokens, words: Names) -> Iterator[Feature]:
    """Of one to three words, with "<" before a post and ">" after it."""
    post, real = tokens.post, tokens.real
    opening, closing = words.where(real, "<"), " " + words.where(real, ">")
    pairs = opening[:-1] + closing[1:]
    in_one_post = post[:-1] == post[1:]
    yield post[real], words[real]
    yield post[:-1][in_one_post], pairs[in_one_post]
    middle = np.flatnonzero(real)
    yield post[middle], pairs[middle - 1] + closing[middle + 1]


def near_words(tokens: Tokens, flu: Ints) -> Iterator[Feature]:
    for side, reach in SIDES.items():
        near = tokens.neighbours(flu, *reach)
        yield tokens.post[near], f"{side} " + tokens.words[near]


def counted(counts: Mapping[str, Ints]) -> Iterator[Feature]:
    """A feature for the first word of a class, another for the second, and so on, makes a count."""
    for name, per_post in counts.items():
        for count in range(HIGHEST_COUNT):
            yield np.flatnonzero(per_post > count), f"class {name} {count}"


def layout(tokens: Tokens) -> Iterator[Feature]:
    """Headlines are told by their capitals and length."""
    is_title = np.fromiter(map(str.istitle, tokens.spellings), bool)[tokens.numbers]
    capitals = tokens.per_post(is_title) / np.maximum(tokens.lengths, 1)
    steps = {"capitals": (capitals * CAPITALS_STEPS).astype(int), "length": np.frexp(tokens.lengths)[1]}
    for name, step in steps.items():
        for value in np.unique(step):
            yield np.flatnonzero(step == value), f"{name} {value}"


def parts_of_words(words: list[str], columns: int) -> csr_array:
    """[words, columns], not zero where the word in square brackets has such a run of characters."""
    padded = [f"[{word[:LONGEST_WORD]}]" for word in words]
    word = np.repeat(np.arange(len(padded)), list(map(len, padded)))
    letters = Names.of_characters("".join(padded))
    runs, parts = "part " + letters, []
    for more in range(1, max(PART_SIZES)):
        runs = runs[:-1] + letters[more:]
        if 1 + more in PART_SIZES:
            inside = word[:-more] == word[more:]
            parts.append((word[more:][inside], runs[inside]))
    return hashed_matrix(parts, len(padded), columns)


def word_parts(tokens: Tokens) -> csr_array:
    """[posts, COLUMNS], not zero where a word of the post has such a part."""
    of_words = parts_of_words(tokens.lower_case, COLUMNS)[tokens.numbers[tokens.real]]
    starts = of_words.indptr[np.r_[0, np.cumsum(tokens.lengths)]]
    return present(of_words.indices, starts, COLUMNS)


def feature_matrix(tokens: Tokens, features: Iterable[Feature], minor: csr_array | None = None) -> csr_array:
    """A row of unit length for each post."""
    matrix = hashed_matrix(features, tokens.size, COLUMNS)
    if minor is not None:
        minor.data[:] = MINOR_VALUE
        matrix += minor
    lengths = np.sqrt(np.add.reduceat(matrix.data**2, matrix.indptr[:-1]))
    matrix.data /= np.repeat(lengths, np.diff(matrix.indptr))
    return matrix


def plain_features(tokens: Tokens) -> csr_array:
    """For a language of which nothing is known."""
    return feature_matrix(tokens, n_grams(tokens, tokens.words), minor=word_parts(tokens))
