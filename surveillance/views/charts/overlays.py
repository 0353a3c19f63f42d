"""What lies behind a chart's lines: training periods, and analysts' notes."""

from datetime import date, timedelta
from textwrap import wrap
from typing import Any

from surveillance.models import Note
from surveillance.views.charts.chart import colour, label
from surveillance.views.charts.training import Period

# Training is shaded along the top, over this share of the height, so that it does not muddy the levels.
STRIP = 0.07
LETTERS_A_LINE = 40


def shading(period: Period, span: tuple[date, date]) -> dict[str, Any]:
    return {
        "type": "rect",
        "name": period.label,
        "showlegend": True,
        "x0": max(period.first_day, span[0]).isoformat(),
        "x1": min(period.last_day + timedelta(1), span[1]).isoformat(),
        "yref": "paper",
        "y0": 1 - STRIP,
        "y1": 1,
        "fillcolor": colour(period.colour),
        "line": {"width": 0},
        "layer": "below",
    }


def training_label(periods: list[Period], span: tuple[date, date]) -> dict[str, Any]:
    return {
        "text": "Training period" if len(periods) == 1 else "Training periods",
        "font": {"size": 12},
        "x": max(periods[0].first_day, span[0]).isoformat(),
        "xanchor": "left",
        "yref": "paper",
        "y": 1 - STRIP / 2,
        "yanchor": "middle",
        "showarrow": False,
    }


def note_line(note: Note) -> dict[str, Any]:
    return {
        "type": "line",
        "x0": note.day.isoformat(),
        "x1": note.day.isoformat(),
        "yref": "paper",
        "y0": 0,
        "y1": 1,
        "line": {"color": colour("quiet"), "width": 1, "dash": "dot"},
        "layer": "below",
    }


def note_label(number: int, note: Note) -> dict[str, Any]:
    """Just its number, so that notes a few weeks apart do not print over each other."""
    return {
        "text": str(number),
        "hovertext": "<br>".join(map(label, wrap(note.text, LETTERS_A_LINE))),
        "x": note.day.isoformat(),
        "yref": "paper",
        "y": 1,
        "yanchor": "bottom",
        "showarrow": False,
    }
