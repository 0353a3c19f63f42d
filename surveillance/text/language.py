"""The words of one language: which to drop, how to stem the rest, and which are about flu."""

from functools import cache
from importlib.resources import files

import Stemmer
from stop_words import LANGUAGE_MAPPING, get_stop_words

ENGLISH = "en"


def _lines(name: str) -> list[str]:
    text = (files("surveillance.text") / "data" / name).read_text(encoding="utf-8")
    return [line for line in text.splitlines() if line and not line.startswith("#")]


def _words(name: str) -> list[str]:
    return " ".join(_lines(name)).split()


@cache
def dropped_words(language: str) -> frozenset[str]:
    """Stop words and names."""
    listed_as = "nb" if language == "no" else language
    if language == ENGLISH:
        stop_words = _words("stop-words-en.txt")
    else:
        stop_words = get_stop_words(listed_as) if listed_as in LANGUAGE_MAPPING else []
    # An elided form, such as the French "qu'", is split off at its apostrophe.
    return frozenset(word.rstrip("'") for word in stop_words) | frozenset(_words("names.txt"))


def stem_words(words: list[str], language: str) -> list[str]:
    """Porter's stems for English and Snowball's for the rest. Without a stemmer, words stay whole."""
    try:
        stemmer = Stemmer.Stemmer({ENGLISH: "porter", "nb": "no"}.get(language, language), 0)
    except KeyError:
        return words
    stems: list[str] = stemmer.stemWords(words)
    return stems


def _stem_set(words: list[str], language: str) -> list[str]:
    kept = [word for word in words if word not in dropped_words(language)]
    return sorted(set(stem_words(kept, language)))


def seed_words(language: str) -> list[str]:
    rows = (line.split() for line in _lines("seeds.txt"))
    return sorted({word for code, *words in rows if code in ("*", language) for word in words})


def seed_stems(language: str) -> list[str]:
    return _stem_set(seed_words(language), language)


def built_in_stems(language: str) -> list[str]:
    """The candidate markers that a language starts with."""
    pool = _words("reference-en.txt") + _words("informal-en.txt") if language == ENGLISH else []
    return sorted({*seed_stems(language), *_stem_set(pool, language)})
