"""The series that a forecast hub asks for, and their forecasts."""

from collections.abc import Iterable, Mapping
from datetime import date
from typing import NamedTuple

from django.db.models import QuerySet

from surveillance.hubs import Hub, SeriesForecast
from surveillance.models import Region, Series, Summary
from surveillance.nowcast.catalogue import DEFAULT
from surveillance.queries.outlook import estimates_with_forecasts
from surveillance.queries.overview import measured_series
from surveillance.queries.public import Retracted, hidden_series
from surveillance.queries.reported import people_counted


class Weeks(NamedTuple):
    """A series' forecast, before it is put in a hub's terms."""

    series: Series
    unit: str
    quantiles: Mapping[date, list[float]]  # By the last day of the week.


def hub_series(hub: Hub, regions: QuerySet[Region]) -> list[Series]:
    """Those of its targets and locations that have official rates, and are not held back."""
    wanted = measured_series().filter(
        indicator__in=hub.targets, region__in=regions.filter(code__in=hub.locations())
    )
    public = wanted.exclude(pk__in=hidden_series())
    return list(public.select_related("region").order_by("indicator", "region__code"))


def hub_forecasts(forecasts: Iterable[Weeks]) -> list[SeriesForecast]:
    """Without the weeks that are retracted."""
    retracted = Retracted()
    return [
        SeriesForecast(
            series.region.code,
            people_counted(series.region),
            series.indicator,
            unit,
            {end: weekly for end, weekly in quantiles.items() if not retracted.covers(series, end)},
        )
        for series, unit, quantiles in forecasts
    ]


def stored_forecasts(hub: Hub) -> list[SeriesForecast]:
    """Those that the pages show now."""
    units = dict(Summary.objects.values_list("series", "unit"))
    estimates = estimates_with_forecasts(DEFAULT.name)
    found = []
    for series in hub_series(hub, Region.objects.all()):
        if latest := estimates.filter(series=series).last():
            quantiles = {week.week_end: week.quantiles for week in latest.forecasts}
            found.append(Weeks(series, units.get(series.pk, ""), quantiles))
    return hub_forecasts(found)
