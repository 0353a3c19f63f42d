"""Illness against worry, and who is ill."""

from datetime import date
from typing import Any

from surveillance.views.charts.chart import Chart, Key, line, plot

TITLES = {"worry": "Illness against worry", "who": "Who is ill"}
# Each chart's curves, by the names that they are stored under.
CURVES = {
    "worry": {
        "infection": Key("Infection", "blue", "solid"),
        "awareness": Key("Awareness", "vermilion", "dash"),
    },
    "who": {
        "infection by self": Key("The author", "green", "solid"),
        "infection by others": Key("Someone else", "purple", "dash"),
    },
}


def class_curves_chart(name: str, stored: dict[str, Any]) -> Chart | None:
    if name not in CURVES or not stored:
        return None
    keys = CURVES[name]
    weeks = [date.fromisoformat(week) for week in stored["weeks"]]
    series = dict(stored["series"])
    columns = {key.label: series.get(curve, [None] * len(weeks)) for curve, key in keys.items()}
    if all(value is None for values in columns.values() for value in values):
        return None
    correlations = dict(stored["correlations"])
    return Chart(
        name=name,
        title=TITLES[name],
        unit_label=stored["unit"],
        columns={"Week to": weeks, **columns},
        figure=plot(
            line(key.label, weeks, columns[key.label], key.colour, key.mark) for key in keys.values()
        ),
        keys=list(keys.values()),
        notes=[(key.label, correlations.get(curve)) for curve, key in keys.items()],
    )
