"""Age bands. One is stored as `all`, `0-4` or `65+`, however a file spells it."""

import math
import re
from collections.abc import Iterable
from functools import lru_cache

from surveillance.errors import Refusal
from surveillance.indicators import ALL_AGES, INDICATORS

OLDEST = 120
YEARS = r"(?: ?(?:years?|yrs?|y)\b(?: old| of age)?)?"
SPELLING = re.compile(
    r"(?:\bages?d?:? ?|(?<![\w.,/-]))(?:"
    rf"(?P<first>\d{{1,3}}){YEARS} ?(?:[-–_]|to) ?(?P<last>\d{{1,3}})(?![\d/-]){YEARS}"
    rf"|(?:under|up to|less than|<) ?(?P<below>\d{{1,2}})(?!\d)s?{YEARS}"
    rf"|(?:over|≥|>=) ?(?P<above>\d{{1,2}})(?!\d)s?{YEARS}"
    rf"|(?P<lowest>\d{{1,2}}){YEARS} ?(?:\+|plus|(?:and|or) (?:over|above|older)){YEARS}"
    r")",
    re.IGNORECASE,
)
EVERYONE = re.compile(r"all([ _-]?ages?( groups)?)?|total|overall", re.IGNORECASE)


def band_in(text: str) -> tuple[str, str]:
    """The band that a heading names, or nothing, and the rest of the heading."""
    match = SPELLING.search(text)
    band = _band(match) if match else ""
    return (band, SPELLING.sub(" ", text, count=1)) if band else ("", text)


@lru_cache(maxsize=256)
def band_spelt(cell: str) -> str:
    """The band that is all of a cell, or nothing."""
    if EVERYONE.fullmatch(cell):
        return ALL_AGES
    match = SPELLING.fullmatch(cell)
    return _band(match) if match else ""


def not_age_bands(cells: Iterable[str]) -> set[str]:
    """Those that say something, but no band."""
    return {cell for cell in cells if cell and not band_spelt(cell)}


def age_named(text: str) -> str:
    if not (band := band_spelt(text.strip())):
        raise Refusal(f"{text[:40]!r} is not an age band. Write it like 0-4 or 65+, or all.")
    return band


def _band(match: re.Match[str]) -> str:
    if match["first"]:
        first, last = int(match["first"]), int(match["last"])
        return f"{first}-{last}" if first <= last <= OLDEST else ""
    if match["below"]:
        below = int(match["below"])
        return f"0-{below - 1}" if below else ""
    # Agencies write "over 85" for the band that follows "75 to 84".
    lowest = int(match["above"] or match["lowest"])
    return f"{lowest}+" if lowest else ALL_AGES


def span(band: str) -> tuple[float, float]:
    """The youngest and the oldest age in it. This sorts bands, with all ages first."""
    if band == ALL_AGES:
        return -math.inf, math.inf
    first, _, last = band.rstrip("+").partition("-")
    return int(first), int(last) if last else math.inf


def overlap(band: str, other: str) -> bool:
    (first, last), (other_first, other_last) = span(band), span(other)
    return first <= other_last and other_first <= last


def finest(bands: Iterable[str]) -> list[str]:
    """Youngest first, without the bands that only pool others."""
    spans = {band: span(band) for band in bands if band != ALL_AGES}

    def pools_another(band: str) -> bool:
        first, last = spans[band]
        return any(first <= spans[other][0] and spans[other][1] <= last for other in spans if other != band)

    return sorted((band for band in spans if not pools_another(band)), key=span)


def in_words(band: str) -> str:
    if band == ALL_AGES:
        return "all ages"
    if band == "0-0":
        return "under 1"
    return band.replace("-", " to ").replace("+", " and over")


def series_label(region: str, indicator: str, age: str) -> str:
    """Such as "Ireland, flu-like illness, ages 5-14". What is not known is left out."""
    name = INDICATORS[indicator].name if indicator else ""
    ages = f"ages {age}" if age not in ("", ALL_AGES) else ""
    return ", ".join(filter(None, (region, name, ages)))
