"""The small lines on the home page."""

from datetime import date, timedelta

from surveillance.briefing.contents import Line
from surveillance.nowcast.catalogue import DEFAULT
from surveillance.queries.public import unretracted_estimates
from surveillance.situation.facts import Situation

DAYS = 84
# The template's viewBox must hold these.
WIDTH = 96
HEIGHT = 28
# A longer step than this, in days, is a gap.
LONGEST_STEP = 13


def sparklines(lines: list[Line]) -> dict[int, str]:
    """SVG paths by the id of each series. Official rates stand for their weeks, and estimates for others."""
    values = {line.series.pk: _known(line.situation) for line in lines}
    estimates = unretracted_estimates().filter(model=DEFAULT.name)
    wanted = {(line.series.pk, day) for line in lines for day in _unreported_days(line.situation)}
    found = estimates.filter(series__in={series for series, _ in wanted}, day__in={day for _, day in wanted})
    for series, day, value in found.values_list("series", "day", "value"):
        if (series, day) in wanted:
            values[series][day] = value
    return {line.series.pk: _path(values[line.series.pk], line.situation.now.day) for line in lines}


def _known(situation: Situation) -> dict[date, float]:
    return {reading.day: reading.value for reading in (*situation.reports, situation.now)}


def _unreported_days(situation: Situation) -> tuple[date, ...]:
    """The ends of the weeks between the last report and the latest number."""
    days_back = min(situation.days_since_report, DAYS + 1) if situation.reports else DAYS + 1
    return tuple(situation.now.day - timedelta(back) for back in range(7, days_back, 7))


def _path(values: dict[date, float], last_day: date) -> str:
    """It stands on zero, so that noise does not look like a wave."""
    by_age = {(last_day - day).days: value for day, value in values.items()}
    ages = sorted((age for age in by_age if 0 <= age <= DAYS), reverse=True)
    top = max(by_age[age] for age in ages) or 1
    steps = []
    previous = None
    for age in ages:
        point = f"{round(WIDTH * (1 - age / DAYS))} {round(HEIGHT * (1 - by_age[age] / top))}"
        if previous is not None and previous - age <= LONGEST_STEP:
            steps.append(f" {point}")
        else:
            steps.append(f"M{point} {point}")  # Twice, so that a point on its own shows as a dot.
        previous = age
    return "".join(steps)
