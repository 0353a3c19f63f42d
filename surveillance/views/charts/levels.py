"""The levels behind a chart, as quiet bands, and in its table. They change from season to season."""

from bisect import bisect_left
from collections.abc import Iterable
from datetime import date
from typing import Any, NamedTuple

from surveillance.drawing.scales import Band, bands_below, level_class
from surveillance.models import Threshold
from surveillance.nowcast.seasons import ELEVATED, LEVELS, Seasons
from surveillance.views.charts.chart import colour, rounded

# Of the axis. A thinner band has no room for its name.
NAMED_FROM = 0.06


class SeasonLevels(NamedTuple):
    first_day: date
    until: date  # The first day of the next season.
    thresholds: Threshold

    def bands(self, top: float) -> list[Band]:
        return bands_below(top, self.thresholds.limits)


def season_levels(thresholds: Iterable[Threshold], seasons: Seasons) -> list[SeasonLevels]:
    def first_day(season: int) -> date:
        return seasons.weeks.numbered(season, seasons.first_week)

    return [SeasonLevels(first_day(row.season), first_day(row.season + 1), row) for row in thresholds]


def cut_to(seasons: list[SeasonLevels], first: date, last: date) -> list[SeasonLevels]:
    return [
        season._replace(first_day=max(season.first_day, first), until=min(season.until, last))
        for season in seasons
        if season.first_day <= last and first < season.until
    ]


def thresholds_by_day(
    seasons: list[SeasonLevels], days: list[date], highest: float
) -> dict[str, list[float | None]]:
    """For a chart's table: each day's, by their level, up to the first that `highest` does not pass."""
    columns: dict[str, list[float | None]] = {}
    for season in seasons:
        rows = range(bisect_left(days, season.first_day), bisect_left(days, season.until))
        for name, limit in season.thresholds.steps.items():
            column = columns.setdefault(name, [None] * len(days))
            column[rows.start : rows.stop] = [rounded(limit)] * len(rows)
    found = {}
    for name in (ELEVATED, *LEVELS[1:]):
        if known := [limit for limit in columns.get(name, ()) if limit is not None]:
            found[name] = columns[name]
            if name != ELEVATED and known[-1] >= highest:
                break
    return found


def band_shapes(seasons: list[SeasonLevels], top: float) -> list[dict[str, Any]]:
    """The baseline is left blank."""
    return [
        {
            "type": "rect",
            "x0": season.first_day.isoformat(),
            "x1": season.until.isoformat(),
            "y0": lower,
            "y1": upper,
            "fillcolor": colour(f"{level_class(name)}-band"),
            "line": {"width": 0},
            "layer": "below",
        }
        for season in seasons
        for name, lower, upper in season.bands(top)[1:]
    ]


def band_names(season: SeasonLevels, top: float) -> list[dict[str, Any]]:
    """In the margin, where they cannot cover the data."""
    return [
        {
            "text": name.capitalize(),
            "font": {"size": 12},
            "xref": "paper",
            "x": 1,
            "xanchor": "left",
            "xshift": 3,
            "y": (lower + upper) / 2,
            "showarrow": False,
        }
        for name, lower, upper in season.bands(top)
        if upper - lower >= NAMED_FROM * top
    ]
