"""From what a visitor types to the smallest region that has figures for it."""

from collections.abc import Iterable
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import shapely
from django.utils.text import slugify

from surveillance.models import Location, Region, Series
from surveillance.places.gazetteer import known_names, places_named
from surveillance.places.geometry import positions
from surveillance.places.towns import Place
from surveillance.queries.geography import Geography, site_geography
from surveillance.queries.overview import Entry, overview

MOST_MATCHES = 8
# A shorter text would begin too many names.
LEAST_PREFIX = 3
MOST_SUGGESTIONS = 3
MOST_NEAR_NAMES = 10
# By difflib's ratio. It lets a name of five letters have one wrong, or two swapped.
LEAST_LIKENESS = 0.8


class Match(NamedTuple):
    name: str
    area: Region | None  # That which a town lies in. It tells it from its namesakes.
    entry: Entry | None  # None where no region around it has figures.
    larger: list[Series]
    is_region: bool  # The entry is the very place that was asked for.


class Found(NamedTuple):
    matches: list[Match]
    suggestions: list[str]  # Names that may have been meant.


def search(text: str, indicator: str = "") -> Found:
    finder = _Finder(indicator)
    matches = _matches(text, finder)
    if any(match.entry for match in matches):
        return Found(matches, suggestions=[])
    name, *_ = text.split(",")  # As in “Manchestr, UK”.
    return Found(matches, suggestions=finder.spelt_like(name))


def _matches(text: str, finder: "_Finder") -> list[Match]:
    """Places that have figures come first. Of the towns without any, only the likeliest is named."""
    places = [place for place in places_named(text) if place.region in finder.by_code]
    regions = _regions_named(text, finder.by_code.values())
    regions += [finder.by_code[place.region] for place in places if place.latitude is None]
    matches = [finder.region(region) for region in dict.fromkeys(regions)]

    towns = [place for place in places if place.latitude is not None]
    promising = [town for town in towns if town.country in finder.countries][:MOST_MATCHES]
    for town in dict.fromkeys(towns[:1] + promising):
        match = finder.town(town)
        is_likeliest = town is towns[0] and not regions
        if match.entry or is_likeliest:
            matches.append(match)

    if not any(match.entry for match in matches):
        matches += [finder.region(region) for region in finder.begun_by(text)]
    unique = {(match.name, match.area, match.entry and match.entry.region): match for match in matches}
    with_figures = [match for match in unique.values() if match.entry]
    without = [match for match in unique.values() if not match.entry]
    return with_figures[:MOST_MATCHES] + without[:MOST_MATCHES]


class _Finder:
    def __init__(self, indicator: str) -> None:
        self.geography = site_geography()
        self.entries = {
            entry.region.pk: entry for entry in overview(indicator) if entry.situation or entry.held
        }
        self.countries = {entry.region.country for entry in self.entries.values()}
        self.by_code = {region.code: region for region in self.geography.regions.values()}

    def region(self, region: Region) -> Match:
        around = self._around({region.pk})
        entry = around[0] if around else None
        is_region = entry is not None and entry.region == region
        return Match(region.name, area=None, entry=entry, larger=_series_of(around[1:]), is_region=is_region)

    def town(self, town: Place) -> Match:
        area = self.by_code[town.region]
        around = self._around({area.pk, *_holding(town, self.geography)})
        return Match(
            town.name,
            area,
            entry=around[0] if around else None,
            larger=_series_of(around[1:]),
            is_region=False,
        )

    def begun_by(self, text: str) -> list[Region]:
        """The regions with figures in whose names a word begins so."""
        wanted = slugify(text)
        if len(wanted) < LEAST_PREFIX:
            return []
        regions = [entry.region for entry in self.entries.values()]
        return [region for region in regions if f"-{wanted}" in f"-{slugify(region.name)}"]

    def spelt_like(self, text: str) -> list[str]:
        """For a name that is not known, the largest places whose names it begins or is near."""
        wanted = _words(text)
        if len(wanted) < LEAST_PREFIX or places_named(text) or _regions_named(text, self.by_code.values()):
            return []
        # Few slips are in the first letter, and comparing every name would be slow.
        names = self._names_from(wanted[0])
        near = get_close_matches(wanted, names, MOST_NEAR_NAMES, LEAST_LIKENESS)
        likely = [name for spelling, name in names.items() if spelling.startswith(wanted) or spelling in near]
        return likely[:MOST_SUGGESTIONS]

    def _names_from(self, initial: str) -> dict[str, str]:
        """By their plain spelling, in the countries that have figures: regions, then the largest towns."""
        names = {
            _words(region.name): region.name
            for region in self.by_code.values()
            if region.country in self.countries and _words(region.name).startswith(initial)
        }
        for spelling, towns in known_names().towns.items():
            if spelling.startswith(initial) and any(town.country in self.countries for town in towns):
                names.setdefault(spelling, towns[0].name)
        return names

    def _around(self, region_ids: set[int]) -> list[Entry]:
        """The smallest first."""
        entries = [self.entries[pk] for pk in Region.objects.around(region_ids) if pk in self.entries]
        return sorted(entries, key=lambda entry: _size(entry.region, self.geography))


def _series_of(entries: list[Entry]) -> list[Series]:
    return [entry.series for entry in entries]


def _regions_named(text: str, regions: Iterable[Region]) -> list[Region]:
    wanted = _simplified(text)
    if not wanted:
        return []
    return [
        region for region in regions if wanted in _spellings(region.code, region.name, *region.alias_list)
    ]


def _simplified(name: str) -> str:
    """Without its accents, unless that would leave nothing of it."""
    return slugify(name) or slugify(name, allow_unicode=True)


@lru_cache(maxsize=5000)
def _words(name: str) -> str:
    return slugify(name).replace("-", " ")


@lru_cache(maxsize=5000)
def _spellings(*names: str) -> set[str]:
    return {_simplified(name) for name in names}


def _size(region: Region, geography: Geography) -> tuple[float, int]:
    outline = geography.outline(region)
    return outline.area if outline else 0, region.population


def _holding(town: Place, geography: Geography) -> set[int]:
    """The regions whose outlines, or whose urban centres, hold a town."""
    point = shapely.Point(np.array([town.longitude, town.latitude], float))
    found = set()
    for region in geography.regions.values():
        # The gazetteer knows a town's state or nation better than a simplified border does.
        if region.country == town.country and region.kind not in ("state", "nation", "country"):
            outline = geography.own_outline(region)
            if outline and outline.intersects(point):
                found.add(region.pk)
    centres = list(
        Location.objects.exclude(latitude=None).values_list("pk", "latitude", "longitude", "radius_km")
    )
    if centres:
        ids, latitudes, longitudes, radii = np.array(centres).T
        here = positions(np.array([point.y]), np.array([point.x]))
        near = np.linalg.norm(positions(latitudes, longitudes) - here, axis=1) <= radii
        found |= Location.objects.regions_of(ids[near].astype(int).tolist())
    return found
