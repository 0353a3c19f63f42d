"""A region's main chart: the estimate and its range, official rates and the forecast, over the levels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any

from surveillance.indicators import Indicator
from surveillance.models import Note
from surveillance.situation.facts import WeekAhead
from surveillance.views.charts.chart import Chart, Key, Trace, colour, line, plot, rounded, stroke
from surveillance.views.charts.labels import Labeller, Line
from surveillance.views.charts.levels import SeasonLevels, band_names, band_shapes, cut_to, thresholds_by_day
from surveillance.views.charts.overlays import STRIP, note_label, note_line, shading, training_label
from surveillance.views.charts.points import UNAIDED, LineStyle, Point, band, estimate_lines, hover, stretches
from surveillance.views.charts.training import Period

ESTIMATE = Key("Estimate", "blue", "solid")
OFFICIAL = Key("Official", "ink", "point")
FORECAST = Key("Forecast", "purple", "dash")
AS_PUBLISHED = Key("As published at the time", "vermilion", "dot")
LIKELY_RANGE = Key("Likely range (95%)", "band", "area")
MIDDLE_RANGE = Key("50% range", "core", "area")
FORECAST_RANGE = Key("Forecast range (50% and 95%)", "fan-core", "area")
FITTED = LineStyle(Key("Fitted in training", "blue", "dot"), width=2)
PLAIN = LineStyle(ESTIMATE, width=2.25)
PLAIN_LINES = {"fitted": FITTED, "backfilled": PLAIN, "published": PLAIN}
DETAILED_LINES = {
    "fitted": FITTED,
    f"backfilled{UNAIDED}": LineStyle(Key("Backfilled without web signals", "quiet", "solid"), width=1.5),
    "backfilled": LineStyle(Key("Backfilled", "blue", "solid"), width=1.75),
    "published": LineStyle(Key("Ahead of the official rate", "vermilion", "solid"), width=3.5),
}
ESTIMATE_COLUMNS = {
    "Estimate": "value",
    "Lower 95%": "lower95",
    "Lower 50%": "lower50",
    "Upper 50%": "upper50",
    "Upper 95%": "upper95",
    "Kind": "kind",
}
FORECAST_COLUMNS = {
    "Forecast": "value",
    "Forecast lower 95%": "lower95",
    "Forecast lower 50%": "lower50",
    "Forecast upper 50%": "upper50",
    "Forecast upper 95%": "upper95",
}
# Bounds may lift the axis by this much over the lines. Beyond it they are cut, so as not to flatten them.
MOST_FOR_BOUNDS = 1.5
# Room above the data, for the labels and the strip of the training period.
HEADROOM = 1.27
# In pixels.
MARGIN = 4
LEVEL_NAMES_WIDTH = 64
NOTE_NUMBERS_HEIGHT = 20
# With more official weeks than this, their dots are made smaller.
CROWDED = 120


@dataclass(kw_only=True)
class EstimatesChart:
    """All of it must already be cut to the period that is shown."""

    measure: Indicator
    unit_label: str
    points: dict[date, Point]
    published: dict[date, float | None]
    official: dict[date, float]
    ahead: Sequence[WeekAhead]  # After the latest estimate, from which the fan opens.
    periods: list[Period]
    notes: list[Note]
    seasons: list[SeasonLevels]
    detailed: bool

    @cached_property
    def forecast(self) -> dict[date, Point]:
        found = {}
        for week in self.ahead:
            numbers = week.median, week.lower95, week.lower50, week.upper50, week.upper95
            found[week.week_end] = Point._make([week.week_end, *map(rounded, numbers), "forecast"])
        return found

    @cached_property
    def days(self) -> list[date]:
        return sorted({*self.points, *self.published, *self.official, *self.forecast})

    @property
    def span(self) -> tuple[date, date]:
        return self.days[0], self.days[-1]

    @cached_property
    def levels(self) -> list[SeasonLevels]:
        return cut_to(self.seasons, *self.span)

    @cached_property
    def highest(self) -> float:
        points = [*self.points.values(), *self.forecast.values()]
        return max([*(point.value for point in points), *self.official.values()], default=0)

    @cached_property
    def top(self) -> float:
        """It takes in the epidemic threshold, so that a quiet spell looks quiet."""
        bounds = [point.upper95 or 0 for point in (*self.points.values(), *self.forecast.values())]
        widest = min(max(bounds, default=0), MOST_FOR_BOUNDS * self.highest)
        epidemic = self.levels[-1].thresholds.epidemic if self.levels else 0
        return HEADROOM * max(self.highest, widest, epidemic) or 1

    def chart(self) -> Chart:
        chart = Chart(
            name="estimates",
            title=f"{self.measure.title}: estimates and official rates",
            unit_label=self.unit_label,
            columns=self._columns(),
            figure={},
            keys=[],
        )
        if self.days:
            self._draw(chart)
        return chart

    def _columns(self) -> dict[str, Sequence[Any]]:
        def of(points: dict[date, Point], fields: dict[str, str]) -> dict[str, list[Any]]:
            return {
                heading: [getattr(points[day], field) if day in points else None for day in self.days]
                for heading, field in fields.items()
            }

        thresholds = thresholds_by_day(self.seasons, self.days, self.highest)
        columns = {
            **of(self.points, ESTIMATE_COLUMNS),
            "As published": [self.published.get(day) for day in self.days],
            "Official rate": [self.official.get(day) for day in self.days],
            **of(self.forecast, FORECAST_COLUMNS),
            **{f"{name.capitalize()} above": values for name, values in thresholds.items()},
        }
        filled = {name: values for name, values in columns.items() if any(v is not None for v in values)}
        return {"7 days to": self.days, **filled}

    def _draw(self, chart: Chart) -> None:
        first, last = self.span
        periods = [period for period in self.periods if period.first_day <= last and first <= period.last_day]
        chart.notes = [note for note in self.notes if first <= note.day <= last]
        drawn = [(key, trace) for key, trace in self._traces() if trace["x"]]
        labels = self._labels([key for key, _ in drawn])
        chart.keys = [key for key, _ in reversed(drawn) if key and key not in labels]
        if len(periods) > 1:
            chart.keys += [Key(period.label, period.colour, "area") for period in periods]

        traces = [trace | ({"name": key.label} if key else {"showlegend": False}) for key, trace in drawn]
        traces.append(hover(ESTIMATE.label, list(self.points.values())))
        traces.append(hover(FORECAST.label, list(self.forecast.values())))
        below_strip = self.top * (1 - STRIP) if periods else self.top
        shapes = band_shapes(self.levels, below_strip)
        shapes += [shading(period, self.span) for period in periods]
        shapes += map(note_line, chart.notes)
        annotations = band_names(self.levels[-1], below_strip) if self.levels else []
        if periods:
            annotations.append(training_label(periods, self.span))
        annotations += labels.values()
        annotations += [note_label(number, note) for number, note in enumerate(chart.notes, start=1)]
        chart.figure = plot(
            traces,
            hover_date="7 days to %-d %b %Y",
            margin={
                "l": MARGIN,
                "r": LEVEL_NAMES_WIDTH if self.levels else MARGIN,
                "t": NOTE_NUMBERS_HEIGHT if chart.notes else MARGIN,
                "b": MARGIN,
            },
            xaxis={"range": [first.isoformat(), last.isoformat()]} if first < last else {},
            yaxis={"range": [0, self.top], "showgrid": not self.levels},
            shapes=shapes,
            annotations=annotations,
        )

    def _traces(self) -> Iterator[tuple[Key | None, Trace]]:
        """From back to front. One without a key needs no explaining."""
        runs = list(stretches(list(self.points.values())))
        yield LIKELY_RANGE, band(runs, "lower95", "upper95", LIKELY_RANGE.colour)
        if self.detailed:
            yield MIDDLE_RANGE, band(runs, "lower50", "upper50", MIDDLE_RANGE.colour)
        if self.forecast:
            latest_estimate = list(self.points.values())[-1:]
            fan = [*latest_estimate, *self.forecast.values()]
            yield FORECAST_RANGE, band([fan], "lower50", "upper50", "fan")
            yield None, band([fan], "lower95", "upper95", "fan")
            middle = stroke([(point.day, point.value) for point in fan], FORECAST.colour, "dot", PLAIN.width)
            yield FORECAST, {**middle, "hoverinfo": "skip"}
        yield from estimate_lines(runs, DETAILED_LINES if self.detailed else PLAIN_LINES)
        if self.detailed:
            yield AS_PUBLISHED, self._as_published_line()
        yield OFFICIAL, self._official_dots()

    def _as_published_line(self) -> Trace:
        label, shade, dash = AS_PUBLISHED
        return line(label, list(self.published), list(self.published.values()), shade, dash, width=1.5)

    def _official_dots(self) -> Trace:
        return {
            "x": [day.isoformat() for day in self.official],
            "y": list(self.official.values()),
            "mode": "markers",
            "marker": {"color": colour(OFFICIAL.colour), "size": 5 if len(self.official) < CROWDED else 2.5},
            "cliponaxis": False,
        }

    def _labels(self, drawn: list[Key | None]) -> dict[Key, dict[str, Any]]:
        """A line that finds no room for its name gets an entry in the legend instead."""
        lines: dict[Key, Line] = {
            FORECAST: [(point.day, point.upper95 or point.value) for point in self.forecast.values()],
            ESTIMATE: [(point.day, point.value) for point in self.points.values()],
            OFFICIAL: list(self.official.items()),
        }
        points = [*self.points.values(), *self.forecast.values()]
        upper_edge = [(point.day, point.upper95 or point.value) for point in points]
        labeller = Labeller(self.span, self.top, 1 - STRIP, [upper_edge, lines[OFFICIAL]])
        placed = {key: labeller.place(key.label, key.colour, lines[key]) for key in lines if key in drawn}
        return {key: label for key, label in placed.items() if label}
