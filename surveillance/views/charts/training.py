"""The stretches of a chart that the model shown was trained on."""

from datetime import date, timedelta
from typing import NamedTuple

from surveillance.models import Estimate, Fit, Series
from surveillance.nowcast.rates import Rates

DAY = timedelta(1)


class Period(NamedTuple):
    label: str
    first_day: date
    last_day: date
    colour: str


def running_training(rates: Rates) -> list[Period]:
    """Of a model that keeps learning from all the official weeks so far."""
    if not len(rates):
        return []
    first = date.fromordinal(rates.ends[0]) - 6 * DAY  # The start of the first week.
    last = date.fromordinal(rates.ends[-1])
    return [Period("Training period", first, last, "current-fit")]


def windowed_training(series: Series, fits: list[Fit]) -> list[Period]:
    """Each fit slides the window forward. That leaves up to three stretches, which do not overlap."""
    if not fits:
        return []
    first = min(fit.first_day for fit in fits)
    last = max(fit.last_day for fit in fits)
    fitted = sorted(series.estimates.filter(kind=Estimate.Kind.FITTED).values_list("day", flat=True))
    periods = []
    if fitted:
        label = "First training period (still in use)" if first <= fitted[-1] else "First training period"
        periods.append(Period(label, fitted[0], fitted[-1], "first-fit"))
        first = max(first, fitted[-1] + DAY)
        periods.append(Period("Training of earlier fits", fitted[-1] + DAY, first - DAY, "earlier-fits"))
    periods.append(Period("Training of the current fit", first, last, "current-fit"))
    return [period for period in periods if period.first_day <= period.last_day]
