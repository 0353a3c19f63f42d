"""This season over earlier ones, with the forecast and the levels."""

from collections.abc import Iterable
from datetime import date, timedelta
from typing import NamedTuple

import numpy as np

from surveillance.arrays import Floats
from surveillance.drawing.scales import EARLIER_SEASONS, bands_below, range_of_names, season_name
from surveillance.nowcast.rates import Rates
from surveillance.nowcast.seasons import SEASON_WEEKS, Seasons
from surveillance.situation.facts import Situation

WIDTH = 440
HEIGHT = 270
# The edges of the plot itself, which leave room for the axes and the names of the levels.
LEFT = 38
RIGHT = 374
TOP = 6
BOTTOM = 248
HEADROOM = 1.05
# The forecast's range may lift the axis by this much over the lines. Beyond it, it is cut.
MOST_FOR_BOUNDS = 1.3
MOST_TICKS = 6
# A thinner band has no room for its name.
LEAST_NAMED_BAND = 14
MID_MONTH = 15

Points = Iterable[tuple[float, float]]  # Days into the season, and rates.


class Mark(NamedTuple):
    text: str
    at: int


class Band(NamedTuple):
    level: str
    y: int
    height: int
    name_at: int | None


class SeasonPlot(NamedTuple):
    """Paths, and positions in the picture."""

    name: str
    current: str
    previous_name: str
    previous: str
    older_name: str
    older: str
    fan95: str
    fan50: str
    forecast: str
    estimate: tuple[int, int] | None
    bands: list[Band]
    rates: list[Mark]
    months: list[Mark]
    width: int = WIDTH
    height: int = HEIGHT
    left: int = LEFT
    right: int = RIGHT
    bottom: int = BOTTOM


class _Axes(NamedTuple):
    days: int
    top: float

    def x(self, day: float) -> int:
        return round(LEFT + (RIGHT - LEFT) * day / self.days)

    def y(self, rate: float) -> int:
        return round(BOTTOM - (BOTTOM - TOP) * min(rate / self.top, 1))

    def path(self, points: Points) -> str:
        """A missing rate breaks it."""
        steps = []
        is_drawing = False
        for day, rate in points:
            if not np.isnan(rate):
                at = f"{self.x(day)} {self.y(rate)}"
                steps.append(f"L{at}" if is_drawing else f"M{at}h0")
            is_drawing = not np.isnan(rate)
        return "".join(steps)


def season_plot(situation: Situation, rates: Rates, seasons: Seasons) -> SeasonPlot:
    """`rates` are the official ones up to the situation's last report."""
    season = seasons.of(situation.now.day)
    start = seasons.weeks.numbered(season, seasons.first_week)
    ahead = situation.later_weeks
    last_day = ahead[-1].week_end if ahead else situation.now.day
    days = max(7 * SEASON_WEEKS, (last_day - start).days + 7)
    week_ends = np.arange(6, days, 7)  # In days into a season.
    curves = {
        year: rates.at(seasons.weeks.numbered(year, seasons.first_week).toordinal() + week_ends)
        for year in range(season - EARLIER_SEASONS, season + 1)
    }
    earlier = [year for year in curves if year < season and np.isfinite(curves[year]).any()]
    previous = earlier[-1:]
    older = earlier[:-1]
    axes = _Axes(days, top=_top(situation, list(curves.values())))
    today = (situation.now.day - start).days

    def path_of(years: list[int]) -> str:
        return "".join(
            axes.path(zip(week_ends.tolist(), curves[year].tolist(), strict=True)) for year in years
        )

    def name_of(years: list[int]) -> str:
        return range_of_names([season_name(seasons, year) for year in years])

    def edge(quantile: str) -> list[tuple[float, float]]:
        """It opens from the latest number."""
        points = [((week.week_end - start).days, getattr(week, quantile)) for week in ahead]
        return [(today, situation.now.value), *points]

    def fan(lower: str, upper: str) -> str:
        return axes.path([*edge(upper), *reversed(edge(lower))]) + "z" if ahead else ""

    return SeasonPlot(
        name=name_of([season]),
        current=path_of([season]),
        previous_name=name_of(previous),
        previous=path_of(previous),
        older_name=name_of(older),
        older=path_of(older),
        fan95=fan("lower95", "upper95"),
        fan50=fan("lower50", "upper50"),
        forecast=axes.path(edge("median")) if ahead else "",
        estimate=None if situation.now.official else (axes.x(today), axes.y(situation.now.value)),
        bands=_bands(situation.limits, axes) if situation.limits else [],
        rates=_ticks(axes),
        months=_months(start, axes),
    )


def _top(situation: Situation, curves: list[Floats]) -> float:
    ahead = situation.later_weeks
    values = np.concatenate([*curves, [situation.now.value], [week.median for week in ahead]])
    highest = float(np.nanmax(values))
    widest = max((week.upper95 for week in ahead), default=0)
    return HEADROOM * max(highest, min(widest, MOST_FOR_BOUNDS * highest)) or 1


def _bands(limits: tuple[float, ...], axes: _Axes) -> list[Band]:
    bands = []
    for level, lower, upper in bands_below(axes.top, limits):
        y = axes.y(upper)
        height = axes.y(lower) - y
        bands.append(Band(level, y, height, name_at=y + height // 2 if height >= LEAST_NAMED_BAND else None))
    return bands


def _ticks(axes: _Axes) -> list[Mark]:
    """At the finest round step that gives few enough."""
    magnitude = 10 ** np.floor(np.log10(axes.top / MOST_TICKS))
    step = next(size * magnitude for size in (1, 2, 5, 10) if axes.top / (size * magnitude) <= MOST_TICKS)
    in_thousands = step >= 1000
    return [
        Mark(f"{value / 1000:g}k" if value and in_thousands else f"{value:g}", axes.y(value))
        for value in np.arange(0, axes.top, step).tolist()
    ]


def _months(start: date, axes: _Axes) -> list[Mark]:
    middles = (day for day in range(axes.days) if (start + timedelta(day)).day == MID_MONTH)
    return [Mark(f"{start + timedelta(day):%b}", axes.x(day)) for day in middles]
