"""Outlines of countries and of their first-level divisions, from Natural Earth (public domain).

`scripts/make_outlines.py` makes the file. Coordinates are longitude and latitude.
"""

from functools import cache, lru_cache
from importlib.resources import files
from io import BytesIO
from zipfile import ZipFile

import numpy as np
import orjson
import shapely
from shapely.geometry.base import BaseGeometry

# The file holds whole numbers: hundredths of a degree, which is about a kilometre.
STEPS_A_DEGREE = 100


Polygons = list[list[list[int]]]


def outlines_in(country: str) -> dict[str, BaseGeometry]:
    """Those of the country itself and of its divisions, by region code."""
    return {code: _outline(country, code) for code in _packed(country)}


def built_in_outline(country: str, code: str) -> BaseGeometry | None:
    """Of one region. A map of Europe needs none of its thousand divisions."""
    return _outline(country, code) if code in _packed(country) else None


@cache
def _archive() -> ZipFile:
    return ZipFile(BytesIO((files("surveillance.places") / "data" / "outlines.zip").read_bytes()))


@lru_cache(maxsize=100)
def _packed(country: str) -> dict[str, Polygons]:
    try:
        listed: dict[str, Polygons] = orjson.loads(_archive().read(f"{country}.json"))
    except KeyError:
        return {}
    return listed


@cache
def _outline(country: str, code: str) -> BaseGeometry:
    return _unpacked(_packed(country)[code])


def _unpacked(polygons: Polygons) -> BaseGeometry:
    """Each ring is its first point, and then the steps to each next one."""
    made = []
    for rings in polygons:
        shell, *holes = (np.reshape(ring, (-1, 2)).cumsum(axis=0) / STEPS_A_DEGREE for ring in rings)
        made.append(shapely.Polygon(shell, holes))
    outline = shapely.MultiPolygon(made)
    if outline.is_valid:  # Mending takes many times longer than asking.
        return outline
    return shapely.make_valid(outline, method="structure", keep_collapsed=False)
