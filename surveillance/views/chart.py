"""A region's chart, as the JSON that plotly.js draws."""

from collections.abc import Iterator
from datetime import date, timedelta
from itertools import groupby, pairwise
from typing import Any

import plotly.graph_objects as go

from surveillance.models import Estimate, Forecast, Threshold
from surveillance.nowcast.rates import Rates
from surveillance.nowcast.seasons import LEVELS
from surveillance.views.training import Period

BLUE, VERMILION, INK, GREY = "#0072b2", "#d55e00", "#1d2730", "#55626d"
ESTIMATE, FITTED, UNAIDED = "Estimate", "Fitted (in training)", "Estimate without web signals"
LINES = {ESTIMATE: {"color": BLUE}, FITTED: {"color": BLUE, "dash": "dot"}, UNAIDED: {"color": GREY}}
# Without estimates, the chart shows this much of the official rates.
RATES_ALONE = timedelta(3 * 365)


def region_chart(
    estimates: list[Estimate],
    forecasts: list[Forecast],
    rates: Rates,
    periods: list[Period],
    thresholds: Threshold | None,
    unit: str,
) -> dict[str, Any]:
    last_report = date.fromordinal(rates.ends[-1]) if len(rates) else date.min + RATES_ALONE
    first_day = estimates[0].day if estimates else last_report - RATES_ALONE
    rates = rates[rates.ends >= first_day.toordinal()]
    stretches = list(_stretches(estimates))
    traces = [
        _band(stretches, "lower95", "upper95", "95% bounds", opacity=0.16),
        _band(stretches, "lower50", "upper50", "50% bounds", opacity=0.26),
        *(_line(stretches, name) for name in LINES),
        _forecast(forecasts),
        go.Scatter(
            name="Official rate",
            x=[date.fromordinal(day).isoformat() for day in rates.ends],
            y=rates.values.tolist(),
            mode="markers",
            marker={"color": INK, "size": 6 if len(rates) < 120 else 3.5},
        ),
    ]
    figure = go.Figure([trace for trace in traces if trace.x], _layout(unit))
    for period in periods:
        figure.add_shape(
            type="rect",
            name=period.label,
            showlegend=True,
            x0=period.first_day.isoformat(),
            x1=(period.last_day + timedelta(1)).isoformat(),
            yref="paper",
            y0=0,
            y1=1,
            fillcolor=period.colour,
            line_width=0,
            layer="below",
        )
    if thresholds:
        _add_thresholds(figure, thresholds, estimates, forecasts)
    chart: dict[str, Any] = figure.to_dict()
    return chart


def talk_chart(talk: dict[str, Any]) -> dict[str, Any]:
    styles = {"infection": {"color": BLUE}, "awareness": {"color": VERMILION, "dash": "dash"}}
    traces = [
        go.Scatter(
            name=name.capitalize(),
            x=talk["weeks"],
            y=values,
            mode="lines+markers",
            line=styles[name],
            marker_size=3,
        )
        for name, values in talk["series"]
    ]
    chart: dict[str, Any] = go.Figure(traces, _layout(talk["unit"])).to_dict()
    return chart


def _layout(unit: str) -> go.Layout:
    return go.Layout(
        template="none",
        font={"family": "system-ui, sans-serif", "size": 13, "color": INK},
        margin={"l": 8, "r": 8, "t": 8, "b": 8},
        hovermode="x unified",
        dragmode=False,
        showlegend=True,
        legend={"orientation": "h", "yanchor": "top", "y": -0.12, "traceorder": "normal"},
        xaxis={"type": "date", "showgrid": False, "automargin": True, "hoverformat": "7 days to %-d %b %Y"},
        yaxis={"title": {"text": unit}, "rangemode": "tozero", "automargin": True, "hoverformat": ".3~r"},
    )


def _stretches(estimates: list[Estimate]) -> Iterator[list[Estimate]]:
    """Runs without a missing day, or week in a weekly series, so that a gap is drawn as a gap."""
    steps = [(after.day - before.day).days for before, after in pairwise(estimates)]
    stretch = estimates[:1]
    for n, step in enumerate(steps):
        weekly = step == 7 and 7 in (*steps[max(n - 1, 0) : n], *steps[n + 1 : n + 2])
        if step > 1 and not weekly:
            yield stretch
            stretch = []
        stretch.append(estimates[n + 1])
    yield stretch


def _joined(paths: list[list[tuple[date, float]]]) -> dict[str, list[Any]]:
    points = [point for path in paths if path for point in (*path, None)]
    return {
        "x": [point and point[0].isoformat() for point in points],
        "y": [point and float(f"{point[1]:.4g}") for point in points],
    }


def _line_of(estimate: Estimate) -> str:
    if estimate.kind == Estimate.Kind.FITTED:
        return FITTED
    return UNAIDED if estimate.model == "default" and not estimate.signal_share else ESTIMATE


def _line(stretches: list[list[Estimate]], name: str) -> go.Scatter:
    paths = [
        [(e.day, e.value) for e in part]
        for run in stretches
        for line, part in groupby(run, _line_of)
        if line == name
    ]
    # A lone point would not show as a line.
    mode = "lines+markers" if name == UNAIDED else "lines"
    return go.Scatter(
        name=name, mode=mode, line={"width": 2, **LINES[name]}, marker={"size": 3}, **_joined(paths)
    )


def _forecast(forecasts: list[Forecast]) -> go.Scatter:
    return go.Scatter(
        name="Forecast",
        x=[forecast.week_end.isoformat() for forecast in forecasts],
        y=[forecast.median for forecast in forecasts],
        mode="markers",
        marker={"color": VERMILION, "symbol": "diamond", "size": 7},
        error_y={
            "array": [forecast.upper95 - forecast.median for forecast in forecasts],
            "arrayminus": [forecast.median - forecast.lower95 for forecast in forecasts],
            "color": "rgba(213, 94, 0, 0.45)",
            "thickness": 1.5,
            "width": 0,
        },
    )


def _add_thresholds(
    figure: go.Figure, thresholds: Threshold, estimates: list[Estimate], forecasts: list[Forecast]
) -> None:
    """Over their own season only."""
    first_day = date.fromordinal(thresholds.region.seasons.ends(thresholds.season)[0] - 6)
    span = max(first_day, estimates[0].day), max([estimates[-1].day, *(week.week_end for week in forecasts)])
    # Up to the first that has not been reached. Higher ones would squash the curve.
    highest = max(estimate.value for estimate in estimates)
    reached = sum(limit < highest for limit in thresholds.limits)
    for name, limit in zip(LEVELS[1:], thresholds.limits[: reached + 1], strict=False):
        figure.add_scatter(
            name="Thresholds",
            legendgroup="thresholds",
            showlegend=name == LEVELS[1],
            x=[day.isoformat() for day in span],
            y=[limit, limit],
            text=[f"{name} ", ""],
            mode="lines+text",
            textposition="middle left",
            textfont={"size": 11, "color": GREY},
            line={"color": GREY, "width": 1, "dash": "dash"},
            hoverinfo="skip",
        )


def _band(stretches: list[list[Estimate]], lower: str, upper: str, name: str, opacity: float) -> go.Scatter:
    outlines = []
    for run in stretches:
        bounded = [e for e in run if e.lower95 is not None]
        outlines.append(
            [(e.day, getattr(e, upper)) for e in bounded]
            + [(e.day, getattr(e, lower)) for e in bounded[::-1]]
        )
    colour = f"rgba(0, 114, 178, {opacity})"
    return go.Scatter(
        name=name, mode="none", fill="toself", fillcolor=colour, hoverinfo="skip", **_joined(outlines)
    )
