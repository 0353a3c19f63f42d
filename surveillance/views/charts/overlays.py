"""What lies behind a chart's lines: training periods, and analysts' notes."""

from datetime import date, timedelta
from textwrap import wrap
from typing import Any

from surveillance.models import Note
from surveillance.views.charts.chart import colour, label
from surveillance.views.charts.training import Period


def shading(period: Period, days: list[date]) -> dict[str, Any]:
    first, last = max(period.first_day, days[0]), min(period.last_day + timedelta(1), days[-1])
    return {
        **_upright(first, last),
        "type": "rect",
        "name": period.label,
        "showlegend": True,
        "fillcolor": colour(period.colour),
        "line": {"width": 0},
    }


def note_line(note: Note) -> dict[str, Any]:
    return {
        **_upright(note.day, note.day),
        "type": "line",
        "line": {"color": colour("quiet"), "width": 1, "dash": "dot"},
    }


def _upright(first: date, last: date) -> dict[str, Any]:
    return {
        "x0": first.isoformat(),
        "x1": last.isoformat(),
        "yref": "paper",
        "y0": 0,
        "y1": 1,
        "layer": "below",
    }


def note_label(numbered: tuple[int, Note]) -> dict[str, Any]:
    number, note = numbered
    return {
        "text": f"Note {number}",
        "hovertext": "<br>".join(map(label, wrap(note.text, 40))),
        "x": note.day.isoformat(),
        "yref": "paper",
        "y": 1,
        "yanchor": "bottom",
        "showarrow": False,
    }
