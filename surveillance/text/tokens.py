"""Texts to stems, a batch at a time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from surveillance.arrays import Ints
from surveillance.text.language import dropped_words, stem_words

Texts = Sequence[str] | pl.Series

WORD = r"\p{L}[\p{L}\p{M}\p{N}]+"
ANY_WORD = r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*"
HANDLE = r"\B@\w+(?:[.@-]\w+)*"
ADDRESS = r"[\w.+-]+@\w+(?:[.-]\w+)+"
LINK = r"(?i:https?://|www\.|pic\.twitter\.com/)\S+"
MASKED_HANDLE = "@user"
MASKED_LINK = "http://link"


def mask(texts: Texts) -> pl.Series:
    """Hide handles, e-mail addresses and links, which name people."""
    linkless = pl.Series(texts, dtype=pl.String).str.replace_all(LINK, MASKED_LINK)
    masked = linkless.str.replace_all(HANDLE, MASKED_HANDLE)
    # Addresses are rare, and ten times slower to look for.
    rows = linkless.str.contains(r"[\w.+-]@").arg_true()
    return masked.scatter(rows, linkless.gather(rows).str.replace_all(f"{ADDRESS}|{HANDLE}", MASKED_HANDLE))


@dataclass(frozen=True)
class Stemmed:
    """The stems of a batch of texts, in reading order, without stop words and names."""

    size: int  # The number of texts.
    vocabulary: list[str]
    texts: Ints  # For each stem in turn, the number of its text,
    stems: Ints  # and its place in the vocabulary.

    def in_order(self) -> list[str]:
        return [self.vocabulary[stem] for stem in self.stems]


def _normalised(texts: pl.Series) -> pl.Series:
    """It is slow, and leaves ASCII as it is."""
    rows = (texts.str.len_bytes() > texts.str.len_chars()).arg_true()
    return texts.scatter(rows, texts.gather(rows).str.normalize("NFKC"))


def stem_texts(texts: Texts, language: str, *, every_word: bool = False) -> Stemmed:
    """`every_word` keeps stop words, names and single letters, and "can't" apart from "can"."""
    unlinked = pl.Series(texts, dtype=pl.String).str.replace_all(f"{LINK}|{HANDLE}", " ")
    plain = _normalised(unlinked).str.to_lowercase()
    if every_word:
        plain = plain.str.replace_all(r"n['’]t\b", "nt")
    words = (
        plain.str.extract_all(ANY_WORD if every_word else WORD)
        .to_frame("word")
        .with_row_index("text")
        .explode("word")
        .drop_nulls()
    )
    # Each distinct word is stemmed once.
    dropped = frozenset() if every_word else dropped_words(language)
    distinct = [word for word in words["word"].unique().to_list() if word not in dropped]
    places: dict[str, int] = {}
    stem_of = np.array([places.setdefault(stem, len(places)) for stem in stem_words(distinct, language)], int)
    coded = words.with_columns(
        pl.col("word").cast(pl.Enum(distinct), strict=False).to_physical()
    ).drop_nulls()
    return Stemmed(
        size=len(texts),
        vocabulary=list(places),
        texts=coded["text"].to_numpy().astype(np.int64),
        stems=stem_of[coded["word"].to_numpy()],
    )
