"""This season laid over earlier ones."""

from datetime import date

import numpy as np
from django.db.models import QuerySet

from surveillance.drawing.scales import EARLIER_SEASONS, range_of_names, season_name
from surveillance.models import Estimate, Series
from surveillance.nowcast.rates import Rates
from surveillance.nowcast.seasons import Seasons
from surveillance.situation.facts import Situation, in_unit
from surveillance.views.charts.chart import Chart, Key, colour, line, plot, rounded

# The most that a year has.
WEEKS = 53

Column = list[float | None]


def seasons_chart(
    series: Series, rates: Rates, estimates: QuerySet[Estimate], situation: Situation | None, unit: str
) -> Chart | None:
    """Official rates, and estimates for the weeks of this season that have none."""
    if situation is None or not len(rates):
        return None
    latest = situation.estimate
    seasons = series.region.seasons
    this_year = seasons.of(latest.day)
    week_ends = [date.fromordinal(seasons.ends(this_year)[0] + 7 * week) for week in range(WEEKS)]
    # Mid-week, the latest estimate gets a row of its own.
    days = sorted({*week_ends, latest.day})

    def official(year: int) -> Column:
        by_day = dict(zip(week_ends, _weekly_rates(rates, seasons, year), strict=True))
        return [by_day.get(day) for day in days]

    curves = {
        season_name(seasons, year): official(year) for year in range(this_year - EARLIER_SEASONS, this_year)
    }
    earlier = {name: values for name, values in curves.items() if any(values)}
    if not earlier:
        return None
    name = season_name(seasons, this_year)
    current = official(this_year)
    unreported = [day for day, rate in zip(days, current, strict=True) if rate is None and day <= latest.day]
    found = dict(estimates.filter(day__in=unreported).values_list("day", "value"))
    estimated = [rounded(in_unit(found[day], unit)) if day in found else None for day in days]

    *older, previous = earlier
    dots = {"mode": "markers", "marker": {"color": colour("blue"), "size": 9}}
    traces = [
        *(line(season, days, earlier[season], "faint", "solid", width=1) for season in older),
        line(previous, days, earlier[previous], "orange", "dash"),
        line(name, days, current, "ink", "solid", width=3),
        line("Estimate", days, estimated, "blue", "solid") | dots,
    ]
    keys = [Key(f"{name}, official", "ink", "solid"), Key(previous, "orange", "dash")]
    if found:
        keys.insert(0, Key("Estimate", "blue", "point"))
    if older:
        keys.append(Key(range_of_names(older), "faint", "solid"))
    return Chart(
        name="seasons",
        title="This season over earlier ones",
        unit_label=series.measure.units[unit],
        columns={"7 days to": days, "Estimate": estimated, name: current, **dict(reversed(earlier.items()))},
        figure=plot(traces, hover_date="7 days to %-d %b", xaxis={"tickformat": "%b"}),
        keys=keys,
    )


def _weekly_rates(rates: Rates, seasons: Seasons, year: int) -> Column:
    """A year of 52 weeks leaves its last place empty, rather than take the next year's first."""
    ends = seasons.ends(year)[0] + 7 * np.arange(WEEKS)
    values = np.where(ends < seasons.ends(year + 1)[0], rates.at(ends), np.nan)
    return [rounded(value) for value in values.tolist()]
