"""Which official rates a series is measured by: its own, or those of its parts."""

from collections import defaultdict
from dataclasses import dataclass, replace

from django.utils.text import get_text_list

from surveillance.indicators import Unit
from surveillance.models.rates import OfficialRate, OfficialRateQuerySet
from surveillance.models.regions import Region
from surveillance.models.series import Series
from surveillance.nowcast.rates import Editions, Rates, population_mean

# Parts stand for the whole when they hold this share of its people, which allows for small territories.
WHOLE = 0.99


@dataclass(frozen=True)
class ReferenceRates:
    editions: Editions
    unit: str
    scheme: str
    parts: list[Region]  # Empty where the rates are the region's own.
    borrowed: bool  # The parts are not the whole, so their rates can teach but not judge.
    part_editions: tuple[Editions, ...] = ()

    def published_by(self, day: int) -> Editions:
        """The editions that a site would have had at the end of that day."""
        if not self.parts:
            return self.editions.published_by(day)
        return _merged(self.parts, [part.published_by(day) for part in self.part_editions], self.unit)

    @property
    def official(self) -> Rates:
        """The rates that the region can be measured by."""
        return self.editions.known()[: 0 if self.borrowed else None]

    @property
    def explanation(self) -> str:
        names = get_text_list([part.name for part in self.parts], "and")
        if self.borrowed:
            return (
                f"This region has no official rates of its own. Its estimate applies what was learned for "
                f"{names} to all of its posts, so its error cannot be measured."
            )
        if not names:
            return ""
        if self.unit == Unit.COUNT:
            return f"Its official figures are the sum of those of {names}."
        return f"Its official rates are the mean of those of {names}, weighted by population."


def reference_rates(series: Series, rates: OfficialRateQuerySet | None = None) -> ReferenceRates:
    """From all the stored editions, or from those among `rates`."""
    rates = OfficialRate.objects.all() if rates is None else rates
    own = rates.filter(series=series.pk).editions()
    parts = [] if len(own.ends) else _rated_parts(series)
    if not parts:
        return ReferenceRates(own, series.unit, series.scheme, parts=[], borrowed=False)
    regions = [part.region for part in parts]
    borrowed = sum(region.population for region in regions) < WHOLE * series.region.population
    editions = [rates.filter(series=part).editions() for part in parts]
    unit = parts[0].unit
    scheme = parts[0].scheme
    return ReferenceRates(_merged(regions, editions, unit), unit, scheme, regions, borrowed, tuple(editions))


def _merged(parts: list[Region], editions: list[Editions], unit: str) -> Editions:
    """Rates are averaged by population, and counts added up."""
    populations = [part.population for part in parts]
    if unit == Unit.COUNT:
        editions = [
            replace(part, values=part.values * sum(populations) / population)
            for part, population in zip(editions, populations, strict=True)
        ]
    return population_mean(editions, populations, WHOLE * sum(populations))


def _rated_parts(series: Series) -> list[Series]:
    """The most populous set of parts that do not overlap and whose rates are comparable."""
    inside = Series.objects.reported().filter(
        region__in=Region.objects.within([series.region_id]),
        region__population__gt=0,
        indicator=series.indicator,
        age=series.age,
    )
    groups = defaultdict(list)
    for part in inside.select_related("region").order_by("region__name", "region__code"):
        region = part.region
        groups[region.kind or region.code, region.weeks, part.unit, part.scheme].append(part)

    def merit(parts: list[Series]) -> tuple[int, int]:
        return sum(part.region.population for part in parts), -len(parts)

    return max(groups.values(), key=merit, default=[])
