"""The regions that have data, each with what is said of it today."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from django.db.models import Q, QuerySet

from surveillance.indicators import DEFAULT_INDICATOR, INDICATORS, MODELLED, Indicator
from surveillance.models import Region, Series, Summary
from surveillance.models.series import has_own_rates
from surveillance.queries.evidence import regions_with_data
from surveillance.queries.public import hidden_series_ids, holds
from surveillance.queries.sharing import shared
from surveillance.queries.situations import load_situations
from surveillance.situation.facts import Situation


class Entry(NamedTuple):
    series: Series
    held: bool
    summary: Summary | None
    situation: Situation | None

    @property
    def region(self) -> Region:
        return self.series.region

    @property
    def unit(self) -> str:
        return (self.summary or self.series).unit


def measured_series() -> QuerySet[Series]:
    """The modelled ones that have official rates, be they their own or their parts'."""
    merged = Q(summary__borrowed=False, summary__rates_origin__gt="")
    return Series.objects.modelled().filter(merged | Q(has_own_rates()))


def leading_indicator(measured: Collection[str]) -> str:
    return next((code for code in MODELLED if code in measured), DEFAULT_INDICATOR.code)


def leading_series(region: Region) -> Series:
    measured = measured_series().filter(region=region).values_list("indicator", flat=True)
    return Series.objects.of(region, leading_indicator(list(measured)))


def leading(indicator: str = "") -> list[Series]:
    """For each region with data, its series of one indicator or, without one, that which it leads with."""
    stored = {(series.region_id, series.indicator): series for series in Series.objects.modelled()}
    measured = defaultdict(list)
    for region_id, code in measured_series().values_list("region", "indicator"):
        measured[region_id].append(code)
    chosen = []
    for region in regions_with_data() | Region.objects.filter(
        pk__in=Summary.objects.values("series__region")
    ):
        code = indicator or leading_indicator(measured[region.pk])
        series = stored.get((region.pk, code)) or Series(indicator=code)
        series.region = region
        chosen.append(series)
    return chosen


@shared
def estimated_indicators() -> list[Indicator]:
    """Those that some region has an estimate of."""
    public = Summary.objects.filter(lacks="").exclude(series__in=hidden_series_ids())
    codes = set(public.values_list("series__indicator", flat=True).distinct())
    return [INDICATORS[code] for code in MODELLED if code in codes]


@shared
def overview(indicator: str = "") -> list[Entry]:
    """Of one indicator or, without one, of that which each region leads with."""
    chosen = leading(indicator)
    situations = load_situations(chosen)
    summaries = Summary.objects.only("unit", "lacks", "borrowed", "rates_origin").in_bulk(
        [series.pk for series in chosen if series.pk]
    )
    hidden = hidden_series_ids()
    held_regions = holds()
    return [
        Entry(
            series=series,
            held=series.pk in hidden or series.region_id in held_regions,
            summary=summaries.get(series.pk),
            situation=situations.get(series.pk),
        )
        for series in chosen
    ]
