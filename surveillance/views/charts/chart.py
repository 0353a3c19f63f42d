"""What all charts share. Figures are plain JSON for plotly.js, and name their colours by CSS variable."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from html import escape
from typing import Any, NamedTuple

from django.utils.safestring import SafeString, mark_safe

from surveillance.exports import Rows

WEEK = timedelta(7)
LONE_DOT_SIZE = 4

Trace = dict[str, Any]
Points = list[tuple[date, float | None]]


class Key(NamedTuple):
    """An entry of the legend, which is HTML so that it wraps on a phone."""

    label: str
    colour: str
    mark: str  # solid, dash, dot, area or point.


@dataclass
class Chart:
    name: str  # In its address.
    title: str
    unit_label: str
    columns: dict[str, Sequence[Any]]
    figure: dict[str, Any]
    keys: list[Key]
    notes: list[Any] = field(default_factory=list)
    model: str = ""  # Named in downloads, where it is not the best estimate's.

    @property
    def caption(self) -> str:
        return f"{self.title}, {self.unit_label}"

    @property
    def is_empty(self) -> bool:
        return not next(iter(self.columns.values()))

    def download(self) -> tuple[list[str], Rows]:
        facts = {"Unit": self.unit_label}
        if self.model:
            facts["Model"] = self.model
        rows = zip(*self.columns.values(), strict=True)
        return [*self.columns, *facts], ([*row, *facts.values()] for row in rows)

    def table_body(self) -> SafeString:
        """The latest row first. A template loop would take seconds over twenty years of days."""
        rows = zip(*(map(_cell, reversed(column)) for column in self.columns.values()), strict=True)
        return mark_safe(
            "".join(f'<tr><th scope="row">{first}<td>{"<td>".join(rest)}' for first, *rest in rows)
        )


def _cell(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, float):
        return f"{value:.15g}"
    return escape(value) if isinstance(value, str) else str(value)


def rounded(value: float | None) -> float | None:
    """To the four significant digits that charts and their tables give."""
    return None if value is None or math.isnan(value) else float(f"{value:.4g}")


def colour(name: str) -> str:
    return f"var(--{name})"


def label(text: str) -> str:
    """Plotly reads tags in its labels."""
    return escape(text, quote=False)


def line(
    name: str, days: Sequence[date], values: Sequence[float | None], shade: str, dash: str, width: float = 2
) -> Trace:
    """Of weekly values. A missing week breaks it, and a lone one gets a dot."""
    points: Points = []
    for day, value in zip(days, values, strict=True):
        if value is None:
            continue
        if points and day - points[-1][0] > WEEK:
            points.append((day, None))
        points.append((day, value))
    return {"name": label(name), **stroke(points, shade, dash, width)}


def joined(paths: list[Points]) -> Points:
    """As one trace, which breaks after each."""
    points: Points = []
    for path in filter(None, paths):
        last_day, _ = path[-1]
        points += [*path, (last_day, None)]
    return points


def stroke(points: Points, shade: str, dash: str, width: float) -> Trace:
    values = [value for _, value in points]
    trace = {
        "x": [day.isoformat() for day, _ in points],
        "y": values,
        "mode": "lines",
        "line": {"color": colour(shade), "dash": dash, "width": width},
    }
    neighbours = zip([None, *values], values, [*values[1:], None], strict=False)
    is_lone = [value is not None and before is None and after is None for before, value, after in neighbours]
    if any(is_lone):
        sizes = [LONE_DOT_SIZE if lone else 0 for lone in is_lone]
        trace |= {"mode": "lines+markers", "marker": {"size": sizes, "opacity": 1, "line": {"width": 0}}}
    return trace


def plot(traces: Iterable[Trace], hover_date: str = "Week to %-d %b %Y", **layout: Any) -> dict[str, Any]:
    axis = {"automargin": True, "fixedrange": True, "linecolor": colour("quiet"), "gridcolor": colour("line")}
    return {
        "data": [{"type": "scatter", **trace} for trace in traces if trace["x"]],
        "layout": {
            "font": {"family": "system-ui, sans-serif", "size": 13, "color": colour("quiet")},
            "paper_bgcolor": "rgba(0,0,0,0)",
            "plot_bgcolor": "rgba(0,0,0,0)",
            "margin": {"l": 4, "r": 4, "t": 20, "b": 4},
            "showlegend": False,
            "dragmode": False,
            "hovermode": "x unified",
            "hoverlabel": {
                "bgcolor": colour("page"),
                "bordercolor": colour("line"),
                "font": {"color": colour("ink")},
            },
            **layout,
            "xaxis": {
                **axis,
                "type": "date",
                "showgrid": False,
                "ticks": "outside",
                "tickangle": 0,
                "hoverformat": hover_date,
                **layout.get("xaxis", {}),
            },
            "yaxis": {
                **axis,
                "rangemode": "tozero",
                "zerolinecolor": colour("quiet"),
                "ticksuffix": " ",
                "separatethousands": True,
                **layout.get("yaxis", {}),
            },
        },
    }
