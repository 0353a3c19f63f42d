"""The filter that comes before the classifiers."""

import polars as pl

from surveillance.arrays import Mask
from surveillance.text.language import ENGLISH, seed_stems
from surveillance.text.tokens import Texts

# Words that end in flu (manflu, Tamiflu) or are built on it, but not flush, fluid or fluent.
ENGLISH_KEYWORDS = (
    r"flu+\b|\bflu(?:s\b|ey|ish|like|shots?\b|jab|season|vac|vax|bug|virus|suck)|influenza|\bh\dn\d"
)


def has_keyword(texts: Texts, language: str) -> Mask:
    pattern = ENGLISH_KEYWORDS if language == ENGLISH else rf"\b(?:{'|'.join(seed_stems(language))})"
    found: Mask = pl.Series(texts, dtype=pl.String).str.contains(f"(?i){pattern}").to_numpy()
    return found
