"""The estimates that a chart draws, and the lines and bands that they make."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from itertools import groupby, pairwise
from typing import NamedTuple

from django.db.models import QuerySet

from surveillance.models import Estimate, PublishedEstimate, Region
from surveillance.nowcast.catalogue import model_named
from surveillance.nowcast.rates import Rates
from surveillance.situation.facts import in_unit
from surveillance.views.charts.chart import Key, Points, Trace, colour, joined, rounded, stroke

UNAIDED = ", no web signal"


class Point(NamedTuple):
    day: date
    value: float
    lower95: float | None
    lower50: float | None
    upper50: float | None
    upper95: float | None
    kind: str


class LineStyle(NamedTuple):
    key: Key
    width: float


def ends_week(day: date, region: Region) -> bool:
    return (day.weekday() + 1) % 7 == region.week_system.first_weekday


def estimated_points(
    estimates: QuerySet[Estimate], unit: str, weeks_of: Region | None, latest: date | None
) -> dict[date, Point]:
    """Every day's or, with `weeks_of`, those that end its weeks. The latest is always among them."""
    rows = estimates.order_by("day").values_list(*Point._fields, "model", "signal_share")
    points = {}
    for day, *numbers, kind, model, signal_share in rows:
        if weeks_of is None or day == latest or ends_week(day, weeks_of):
            if model_named(model).uses_signals and not signal_share:
                kind += UNAIDED
            shown = [None if number is None else rounded(in_unit(number, unit)) for number in numbers]
            points[day] = Point._make([day, *shown, kind])
    return points


def official_points(rates: Rates, span: tuple[date, date]) -> dict[date, float]:
    shown = rates.between(*span)
    weeks = zip(shown.ends.tolist(), shown.values.tolist(), strict=True)
    return {date.fromordinal(end): rounded(rate) or 0.0 for end, rate in weeks}


def as_published(
    entries: QuerySet[PublishedEstimate], points: dict[date, Point], weeks_of: Region | None
) -> dict[date, float | None]:
    """The last that was said of each day, unless that is still the estimate in use."""
    in_use = {day for day, point in points.items() if point.kind.startswith(Estimate.Kind.PUBLISHED)}
    versions = entries.order_by("day", "pk").values_list("day", "value", "unit")
    return {
        day: rounded(in_unit(value, unit))
        for day, value, unit in versions
        if day not in in_use and (weeks_of is None or ends_week(day, weeks_of))
    }


def stretches(points: list[Point]) -> Iterator[list[Point]]:
    """Runs without a missing day, or week in a weekly series, so that a gap is drawn as a gap."""
    steps = [(after.day - before.day).days for before, after in pairwise(points)]
    stretch = points[:1]
    for n, step in enumerate(steps):
        neighbouring_steps = steps[max(n - 1, 0) : n] + steps[n + 1 : n + 2]
        is_weekly = step <= 7 and 7 in neighbouring_steps
        if step > 1 and not is_weekly:
            yield stretch
            stretch = []
        stretch.append(points[n + 1])
    yield stretch


def estimate_lines(runs: list[list[Point]], styles: dict[str, LineStyle]) -> list[tuple[Key, Trace]]:
    """A line for each style. `styles` gives that of each kind of estimate."""

    def style_of(point: Point) -> LineStyle:
        return styles.get(point.kind) or styles[point.kind.removesuffix(UNAIDED)]

    paths: dict[LineStyle, list[Points]] = defaultdict(list)
    for run in runs:
        # Each part starts from the end of the one before, so that the line has no hole.
        joint: list[Point] = []
        for style, group in groupby(run, style_of):
            part = list(group)
            paths[style].append([(point.day, point.value) for point in joint + part])
            joint = part[-1:]
    return [
        (key, {"hoverinfo": "skip", **stroke(joined(parts), key.colour, key.mark, width)})
        for (key, width), parts in paths.items()
    ]


def hover(name: str, points: list[Point]) -> Trace:
    """One invisible trace speaks for the lines and bands together."""
    return {
        "name": name,
        "x": [point.day.isoformat() for point in points],
        "y": [point.value for point in points],
        "text": ["" if p.upper95 is None else f" ({p.lower95:g} to {p.upper95:g})" for p in points],
        "mode": "none",
        "showlegend": False,
        "hovertemplate": name + ": %{y}%{text}<extra></extra>",
    }


def band(runs: list[list[Point]], lower: str, upper: str, shade: str) -> Trace:
    outlines = []
    for run in runs:
        bounded = [point for point in run if point.lower95 is not None]
        out_along_the_top = [(point.day, getattr(point, upper)) for point in bounded]
        back_along_the_bottom = [(point.day, getattr(point, lower)) for point in reversed(bounded)]
        outlines.append(out_along_the_top + back_along_the_bottom)
    points = joined(outlines)
    return {
        "x": [day.isoformat() for day, _ in points],
        "y": [value for _, value in points],
        "mode": "none",
        "fill": "toself",
        "fillcolor": colour(shade),
        "hoverinfo": "skip",
    }
