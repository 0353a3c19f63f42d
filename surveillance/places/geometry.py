"""Distances on the globe."""

import numpy as np

from surveillance.arrays import Floats

EARTH_RADIUS_KM = 6371.0


def positions(latitudes: Floats, longitudes: Floats) -> Floats:
    """Points in space [n, 3], in km. Over short distances, the straight line equals the great circle."""
    lat, lon = np.radians(latitudes), np.radians(longitudes)
    directions: Floats = np.stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)], 1)
    return EARTH_RADIUS_KM * directions
