"""What the browser's charts and the report's picture have in common."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from surveillance.nowcast.seasons import Seasons, level_names

EARLIER_SEASONS = 10


class Band(NamedTuple):
    level: str
    lower: float
    upper: float


def level_class(level: str) -> str:
    """Its name in the style sheet."""
    return level.replace(" ", "-")


def bands_below(top: float, limits: Sequence[float]) -> list[Band]:
    """Each level that shows on an axis which ends at `top`, from the baseline up."""
    edges = zip(level_names(limits), (0, *limits), (*limits, top), strict=True)
    return [Band(level, lower, min(upper, top)) for level, lower, upper in edges if lower < min(upper, top)]


def season_name(seasons: Seasons, year: int) -> str:
    spans_new_year = date.fromordinal(seasons.ends(year)[-1]).year > year
    return f"{year}/{(year + 1) % 100:02}" if spans_new_year else str(year)


def range_of_names(names: Sequence[str]) -> str:
    """Such as “2015/16 to 2022/23”, of seasons in their order."""
    return f"{names[0]} to {names[-1]}" if len(names) > 1 else "".join(names)
