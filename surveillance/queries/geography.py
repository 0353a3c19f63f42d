"""How regions lie: which is part of which, and their outlines."""

import re
from collections import defaultdict
from functools import cached_property, lru_cache

import shapely
from shapely.geometry.base import BaseGeometry

from surveillance.models import Region
from surveillance.models.outlines import Outline
from surveillance.places.outlines import built_in_outline
from surveillance.queries.sharing import shared

# Europe, as far as its time zones do not tell.
ALSO_EUROPEAN = ("is", "cy", "mt")
NUMBER = re.compile(r"\d+")
MOST_DIGITS = 9


def is_european(region: Region) -> bool:
    return region.time_zone.startswith("Europe/") or region.country in ALSO_EUROPEAN


def is_country(region: Region) -> bool:
    return region.code == region.country


def name_order(region: Region) -> str:
    """A key that puts “HHS Region 2” before “HHS Region 10”."""
    return NUMBER.sub(lambda number: number[0].zfill(MOST_DIGITS), region.name)


class Geography:
    """It reads each table once, whatever the number of regions that it is asked about."""

    @cached_property
    def regions(self) -> dict[int, Region]:
        return Region.objects.in_bulk()

    @cached_property
    def countries(self) -> dict[str, Region]:
        return {region.code: region for region in self.regions.values() if is_country(region)}

    @cached_property
    def _parts(self) -> dict[int, list[int]]:
        parts = defaultdict(list)
        for whole, part in Region.parts.through.objects.values_list("from_region", "to_region"):
            parts[whole].append(part)
        return dict(parts)

    @cached_property
    def _given(self) -> dict[int, BaseGeometry]:
        return {outline.pk: outline.shape for outline in Outline.objects.all()}

    @cached_property
    def _in_country(self) -> dict[str, set[int]]:
        members = defaultdict(set)
        for pk, region in self.regions.items():
            members[region.country].add(pk)
        return dict(members)

    def inside(self, region: Region) -> set[int]:
        """The ids of its parts, and of theirs. A country holds all its regions, listed as parts or not."""
        if is_country(region):
            return self._in_country[region.code] - {region.pk}
        parts = self._parts.get(region.pk, [])
        return set(parts).union(*(self.inside(self.regions[part]) for part in parts))

    def own_outline(self, region: Region) -> BaseGeometry | None:
        """That which it was given, or else the built-in one."""
        return self._given.get(region.pk) or built_in_outline(region.country, region.code)

    def outline(self, region: Region) -> BaseGeometry | None:
        """Its own, or else that of its parts together."""
        if own := self.own_outline(region):
            return own
        parts = (self.outline(self.regions[part]) for part in self._parts.get(region.pk, ()))
        outlines = tuple(filter(None, parts))
        return _joined(outlines) if outlines else None


@shared
def site_geography() -> Geography:
    return Geography()


@lru_cache(maxsize=200)
def _joined(outlines: tuple[BaseGeometry, ...]) -> BaseGeometry:
    return shapely.union_all(outlines)
