"""Finds candidate markers in the company of a language's seed words, as Google Sets did for the paper."""

import numpy as np
import polars as pl

from surveillance.text.counting import presence
from surveillance.text.language import seed_stems
from surveillance.text.tokens import Texts, stem_texts

MIN_POSTS = 5
MIN_SHARE = 0.005
MIN_LIFT = 2
MAX_FOUND = 200
CAPITALISED_MID_SENTENCE = r"[\p{Ll},] \p{Lu}\p{Ll}+"
# These write every noun with a capital, so capitals do not mark names.
NOUN_CAPITALS = ("de", "lb")


def companions(texts: Texts, language: str, *, filtered: bool) -> list[str]:
    """Stems that are frequent in posts with a seed word, and at least twice as frequent there as elsewhere.

    Posts that were `filtered` by keyword have no "elsewhere", so frequency alone decides.
    """
    # Copies of one post are one voice.
    distinct = pl.Series(texts, dtype=pl.String).unique()
    batch = stem_texts(distinct, language)
    seeded = presence(batch, seed_stems(language)).sum(axis=1) > 0
    matrix = presence(batch, batch.vocabulary)
    near = matrix[seeded].sum(axis=0)
    elsewhere = matrix[~seeded].sum(axis=0)
    found = near >= max(MIN_POSTS, MIN_SHARE * seeded.sum())
    if not filtered:
        found &= near * (~seeded).sum() >= MIN_LIFT * elsewhere * seeded.sum()
    if language not in NOUN_CAPITALS:
        capitals = distinct.filter(seeded).str.extract_all(CAPITALISED_MID_SENTENCE).list.join(" ")
        as_a_name = presence(stem_texts(capitals, language), batch.vocabulary).sum(axis=0)
        found &= as_a_name < near / 2
    ranked = sorted((-near[n], batch.vocabulary[n]) for n in np.flatnonzero(found))
    return [stem for _, stem in ranked[:MAX_FOUND]]
