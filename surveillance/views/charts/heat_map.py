"""Age bands by week, as a shaded table. It needs no script, and a screen reader gets the same numbers."""

import math
from typing import NamedTuple

from surveillance.ages import in_words
from surveillance.figures import figure
from surveillance.queries.age_bands import AgeBands

SHADES = 6


class Cell(NamedTuple):
    shade: str  # From “0” up to SHADES - 1, or “none”.
    text: str


class HeatMap(NamedTuple):
    ages: AgeBands
    rows: dict[str, list[Cell]]
    highest: float

    @property
    def shades(self) -> range:
        return range(SHADES)


def heat_map(ages: AgeBands) -> HeatMap:
    """All bands share one scale, from zero to the highest figure shown."""
    weeks = ages.weeks
    bands = [*ages.bands, ages.overall] if ages.overall else ages.bands
    highest = max(band.values.get(week, 0) for band in bands for week in weeks)

    def cell(value: float | None) -> Cell:
        if value is None:
            return Cell(shade="none", text=figure(None))
        share = value / highest if highest else 0
        return Cell(shade=str(min(math.floor(share * SHADES), SHADES - 1)), text=figure(value))

    rows = {in_words(band.age): [cell(band.values.get(week)) for week in weeks] for band in bands}
    return HeatMap(ages, rows, highest)
