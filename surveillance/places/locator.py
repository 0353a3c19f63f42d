"""Gives each post one location: its exact point first, then its place tag, then its author's profile."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from surveillance.arrays import Floats, Ints
from surveillance.places.gazetteer import geocode
from surveillance.places.geometry import EARTH_RADIUS_KM, positions
from surveillance.places.outlined import OutlinedSpot, outlined_spots
from surveillance.places.regions import COVERED_COUNTRIES
from surveillance.places.towns import Place, nearest_towns, whole_country

NOWHERE = -1


class Spot(NamedTuple):
    """Where posts are counted: an urban centre, or without a circle the rest of a region."""

    id: int
    region: str
    country: str
    time_zone: str
    latitude: float | None = None
    longitude: float | None = None
    radius_km: float = 0


def _named(tag: str, iso_code: str, profile: str) -> Place | None:
    place = geocode(tag) if tag else None
    if iso_code and (place is None or place.country != whole_country(iso_code).country):
        return whole_country(iso_code)
    return place or (geocode(profile) if profile else None)


class Locator:
    def __init__(
        self, spots: Sequence[Spot], default_region: str = "", outlined: Sequence[OutlinedSpot] = ()
    ) -> None:
        """Posts that say nothing usable about where they are go to `default_region`."""
        self._centres = [spot for spot in spots if spot.latitude is not None]
        self._areas = {spot.region: spot for spot in spots if spot.latitude is None}
        self._outlined = outlined
        self._default = self._areas.get(default_region)
        latitudes = np.array([centre.latitude for centre in self._centres], float)
        longitudes = np.array([centre.longitude for centre in self._centres], float)
        self._points = positions(latitudes, longitudes)
        self._radii = np.array([centre.radius_km for centre in self._centres])

    def locate(
        self,
        latitudes: Floats,
        longitudes: Floats,
        tags: Sequence[str],
        countries: Sequence[str],
        profiles: Sequence[str],
    ) -> tuple[Ints, list[str]]:
        """Each post's spot (NOWHERE for none) and time zone. `countries` are those of the tags, if known."""
        latitudes, longitudes = latitudes.copy(), longitudes.copy()
        named: dict[int, Place | None] = {}
        for n in np.flatnonzero(np.isnan(latitudes)).tolist():
            place = named[n] = _named(tags[n], countries[n], profiles[n])
            if place and place.latitude is not None:
                latitudes[n], longitudes[n] = place.latitude, place.longitude
        centres = self._centre_numbers(latitudes, longitudes)
        ids = np.array([*(centre.id for centre in self._centres), NOWHERE])[centres]
        zones = np.array([*(centre.time_zone for centre in self._centres), "UTC"], object)[centres]
        outside = np.flatnonzero(centres == NOWHERE).tolist()
        pointed = [n for n in outside if n not in named]
        towns = nearest_towns(latitudes[pointed], longitudes[pointed]) if pointed else []
        places = named | dict(zip(pointed, towns, strict=True))
        for n in outside:
            place = places[n]
            if place is None:
                # A point that is far from any town does say where it is, so it gets no default.
                if self._default and n in named:
                    ids[n] = self._default.id
                    zones[n] = self._default.time_zone
            elif spot := self._area(place):
                ids[n] = spot.id
                zones[n] = place.time_zone or spot.time_zone
        for n, narrower in outlined_spots(self._outlined, ids, latitudes, longitudes).items():
            if ids[n] == NOWHERE:
                zones[n] = narrower.time_zone
            ids[n] = narrower.id
        return ids, zones.tolist()

    def nearest_centres(self, latitudes: Floats, longitudes: Floats) -> list[Spot | None]:
        return [
            None if n == NOWHERE else self._centres[n] for n in self._centre_numbers(latitudes, longitudes)
        ]

    def _area(self, place: Place) -> Spot | None:
        if place.country in COVERED_COUNTRIES:
            return self._areas.get(place.region)
        default = self._default
        if default is None or default.country != place.country:
            return None
        # Of a city or province, a town elsewhere in the country is no part.
        return default if default.region == place.country or place.latitude is None else None

    def _centre_numbers(self, latitudes: Floats, longitudes: Floats) -> Ints:
        """Where circles overlap, the nearest centre takes the post, so that it counts once."""
        found = np.full(len(latitudes), NOWHERE)
        known = ~np.isnan(latitudes)
        if self._centres:
            points = positions(latitudes[known], longitudes[known])
            # [posts, centres]. The squared distance of two points on a sphere, from their dot product.
            squared = 2 * (EARTH_RADIUS_KM**2 - points @ self._points.T)
            squared[squared > self._radii**2] = np.inf
            found[known] = np.where(np.isfinite(squared.min(1)), squared.argmin(1), NOWHERE)
        return found
