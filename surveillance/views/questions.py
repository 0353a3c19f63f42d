"""The sections of a region's page that ask: is it flu, who has it, and is it reaching hospitals?"""

from collections.abc import Iterable
from datetime import date
from functools import cached_property
from typing import NamedTuple

from surveillance.indicators import MODELLED, Measure, Virus, by_virus
from surveillance.models import Region, Series
from surveillance.queries.age_bands import AgeBands, all_age_bands
from surveillance.queries.public import hold_on
from surveillance.queries.reported import OUT_OF_DATE_DAYS, Reported, Weekly, credit
from surveillance.queries.viruses import compare_viruses, flu_proxy
from surveillance.views.charts.chart import Chart
from surveillance.views.charts.heat_map import HeatMap, heat_map
from surveillance.views.charts.viruses import proxy_chart, viruses_chart

# An age of so many days is told in a larger unit.
IN_WEEKS_FROM = 14
IN_MONTHS_FROM = 182
DAYS_A_MONTH = 30.4


class Provenance(NamedTuple):
    source: str
    week_end: date
    days_old: int

    @property
    def age(self) -> str:
        days = self.days_old
        if days < 2:
            return "yesterday" if days == 1 else "today"
        if days < IN_WEEKS_FROM:
            return f"{days} days ago"
        if days < IN_MONTHS_FROM:
            return f"{days // 7} weeks ago"
        return f"{round(days / DAYS_A_MONTH)} months ago"

    @property
    def is_out_of_date(self) -> bool:
        return self.days_old > OUT_OF_DATE_DAYS


class Panel(NamedTuple):
    sentence: str
    chart: Chart
    provenance: Provenance
    modelled: Series | None = None  # The flu series in it, where that has a page of its own.


class AgePanel(NamedTuple):
    heat_map: HeatMap
    provenance: Provenance


class Questions:
    """Each is empty where the region has no data for it."""

    def __init__(self, region: Region, measured: Iterable[Series]) -> None:
        self.region = region
        self.reported = Reported(region)
        public = [series for series in measured if not hold_on(series)]
        # The series that the page can be switched to.
        self.modelled = sorted(public, key=lambda series: MODELLED.index(series.indicator))

    @cached_property
    def positivity(self) -> Panel | None:
        return self._viruses(Measure.POSITIVITY)

    @cached_property
    def proxy(self) -> Panel | None:
        if (proxy := flu_proxy(self.reported)) is None:
            return None
        sources = {"flu-like illness": proxy.illness, "tests": proxy.positivity}
        return Panel(proxy.sentence, proxy_chart(proxy), self._provenance(sources, proxy.week_end))

    @cached_property
    def hospitals(self) -> list[Panel]:
        panels = map(self._viruses, (Measure.ADMISSIONS, Measure.EMERGENCY_VISITS))
        return [panel for panel in panels if panel]

    @property
    def ages(self) -> list[AgePanel]:
        return self._age_panels([None, Virus.FLU])

    @property
    def ages_of_other_viruses(self) -> list[AgePanel]:
        return self._age_panels([Virus.COVID, Virus.RSV])

    @property
    def sections(self) -> list[tuple[str, str]]:
        """The anchor and the title of each that has data."""
        found = (
            ("viruses", "Is it flu?", self.positivity),
            ("ages", "Who?", self._age_bands),
            ("hospitals", "Hospitals", self.hospitals),
        )
        return [(anchor, title) for anchor, title, content in found if content]

    @cached_property
    def _age_bands(self) -> list[AgeBands]:
        return all_age_bands(self.reported)

    @property
    def charts(self) -> dict[str, Chart]:
        panels = [self.positivity, self.proxy, *self.hospitals]
        return {panel.chart.name: panel.chart for panel in panels if panel}

    def _viruses(self, measure: Measure) -> Panel | None:
        if (comparison := compare_viruses(self.reported, measure)) is None:
            return None
        flu = by_virus(measure)[Virus.FLU]
        sources = {virus.value: one for virus, one in comparison.series.items()}
        return Panel(
            sentence=comparison.sentence,
            chart=viruses_chart(comparison),
            provenance=self._provenance(sources, comparison.week_end),
            modelled=next((series for series in self.modelled if series.measure is flu), None),
        )

    def _age_panels(self, viruses: Iterable[Virus | None]) -> list[AgePanel]:
        return [
            AgePanel(heat_map(ages), self._provenance({band.age: band for band in ages.bands}, ages.week_end))
            for ages in self._age_bands
            if ages.indicator.virus in viruses
        ]

    def _provenance(self, series: dict[str, Weekly], week_end: date) -> Provenance:
        return Provenance(credit(series), week_end, days_old=(self.region.today() - week_end).days)
