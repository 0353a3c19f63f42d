"""From longitude and latitude to a picture's own units."""

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from surveillance.arrays import Floats

# The point opposite the middle would be stretched without end.
LEAST_DIVISOR = 1e-6


class Projection:
    """Lambert's azimuthal equal-area projection about the middle of a frame, which it fits to the picture."""

    def __init__(self, frame: BaseGeometry, width: int, max_height: int) -> None:
        west, south, east, north = frame.bounds
        self._middle = np.radians([(west + east) / 2, (south + north) / 2])
        points = self._flat(shapely.get_coordinates(frame))
        across, down = np.ptp(points, axis=0)
        self._scale = min(width / across, max_height / down)
        left_margin = (width - across * self._scale) / 2
        self._shift = np.array([left_margin, 0]) - points.min(axis=0) * self._scale
        self.height = int(np.ceil(down * self._scale))
        # A unit wider all round, so that no border is drawn where land is cut off.
        self._picture = shapely.box(-1, -1, width + 1, self.height + 1)

    def _flat(self, degrees: Floats) -> Floats:
        longitude, latitude = np.radians(degrees).T
        middle_longitude, middle_latitude = self._middle
        east = longitude - middle_longitude
        towards_middle = np.cos(latitude) * np.cos(east)
        distance_cosine = (
            np.sin(middle_latitude) * np.sin(latitude) + np.cos(middle_latitude) * towards_middle
        )
        stretch = np.sqrt(2 / np.maximum(1 + distance_cosine, LEAST_DIVISOR))
        x = stretch * np.cos(latitude) * np.sin(east)
        y = stretch * (np.cos(middle_latitude) * np.sin(latitude) - np.sin(middle_latitude) * towards_middle)
        return np.column_stack([x, -y])  # A picture counts downwards.

    def __call__(self, outline: BaseGeometry) -> BaseGeometry:
        """The part of it that is in the picture."""
        flat = shapely.transform(outline, lambda degrees: self._flat(degrees) * self._scale + self._shift)
        if self._picture.contains(flat.envelope):
            return flat
        return shapely.make_valid(flat).intersection(self._picture)
