"""Outlines to SVG paths. A region that is too small to see, or lies far off, gets a tile below the map."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from surveillance.drawing.projection import Projection

# In the picture's own units, which are about a pixel each.
WIDTH = 440
MAX_HEIGHT = 400
TILE = 34
GUTTER = 4
TILE_STEP = TILE + GUTTER
# Bends and islands that are smaller than this are left out.
DETAIL = 0.6
# A shape in which no circle of this radius fits is too small to read or to tap.
SMALLEST = 3.5
# Paths are written in whole numbers, so they are drawn this many times larger.
FINENESS = 2
# Land belongs to a country's main body within this many degrees, and this share of the body's size.
NEAR_DEGREES = 1.5
NEAR_SHARE = 0.12
# A region is left out where finer ones cover this much of it.
COVERED = 0.5
# Outlines are simplified, so parts never add up to their whole exactly.
WHOLLY_COVERED = 0.9


class Shape(NamedTuple):
    path: str
    x: int  # The middle of the widest spot in it,
    y: int
    room: float  # and that spot's radius.
    tile: tuple[int, int] | None = None  # The middle of its tile, if it needs one.


NO_SHAPE = Shape("", x=0, y=0, room=0)


class Layout(NamedTuple):
    height: int
    ground: str
    has_bare_land: bool  # Some of the ground shows.
    shapes: dict[str, Shape]  # The largest first, so that finer ones are drawn over them.


def main_body(outline: BaseGeometry) -> BaseGeometry:
    """Without far islands and overseas parts. It grows outwards from the largest piece of land."""
    polygons = shapely.get_parts(outline)
    areas = shapely.area(polygons)
    reach = NEAR_DEGREES + NEAR_SHARE * np.sqrt(areas.max())
    near = newest = areas == areas.max()
    while newest.any():
        newest = ~near & shapely.dwithin(polygons, shapely.multipolygons(polygons[newest]), reach)
        near = near | newest
    return shapely.MultiPolygon(polygons[near].tolist())


def _polygons(shape: BaseGeometry) -> list[shapely.Polygon]:
    """Those that are large enough to see. A collection may hold multipolygons, so it is opened twice."""
    parts = shapely.get_parts(shapely.get_parts(shape))
    polygons: list[shapely.Polygon] = parts[shapely.area(parts) > DETAIL].tolist()
    return polygons


def _path(polygons: list[shapely.Polygon]) -> str:
    """Each ring is its first point and the steps from there, which is the shortest way to write it."""
    rings = []
    # Where two shapes of one path overlap, they leave a hole unless both run the same way round.
    oriented = shapely.orient_polygons(np.array(polygons, object))
    for ring in shapely.get_rings(shapely.simplify(oriented, DETAIL)):
        points = np.rint(shapely.get_coordinates(ring)[:-1] * FINENESS).astype(int)
        steps = " ".join(map(str, (points[1:] - points[:-1]).ravel().tolist())).replace(" -", "-")
        rings.append(f"M{points[0, 0]} {points[0, 1]}l{steps}z")
    return "".join(rings)


def _finest(outlines: dict[str, BaseGeometry]) -> list[str]:
    """Those that finer ones do not cover, the smallest first."""
    kept: list[str] = []
    # A point inside each tells a part from a neighbour, far more cheaply than cutting the two.
    middles = {code: outline.representative_point() for code, outline in outlines.items()}
    areas = {code: outline.area for code, outline in outlines.items()}
    for code in sorted(outlines, key=areas.__getitem__):
        holds = shapely.contains(outlines[code], np.array([middles[other] for other in kept], object))
        covered = sum(areas[other] for other, is_inside in zip(kept, holds, strict=True) if is_inside)
        if covered < COVERED * areas[code]:
            kept.append(code)
    return kept


def _shows_through(land: BaseGeometry, regions: list[BaseGeometry]) -> bool:
    """Whether the regions leave some of it bare. They are its parts, or else it may be a part of one."""
    overlapping = [regions[n] for n in shapely.STRtree(regions).query(land)]  # By their boxes.
    if parts := [region for region in overlapping if land.contains(region.representative_point())]:
        return sum(part.area for part in parts) < WHOLLY_COVERED * land.area
    return not any(region.contains(land.representative_point()) for region in overlapping)


def _shape(polygons: list[shapely.Polygon]) -> Shape:
    if not polygons:
        return NO_SHAPE
    radius = shapely.maximum_inscribed_circle(shapely.MultiPolygon(polygons), tolerance=1)
    x, y = radius.coords[0]
    return Shape(_path(polygons), x=round(x), y=round(y), room=radius.length)


def _tiles(codes: list[str], top: int) -> dict[str, tuple[int, int]]:
    """The middle of each, in centred rows."""
    a_row = WIDTH // TILE_STEP
    middles: dict[str, tuple[int, int]] = {}
    for row, first in enumerate(range(0, len(codes), a_row)):
        in_row = codes[first : first + a_row]
        left = (WIDTH - TILE_STEP * (len(in_row) - 1)) // 2
        y = top + row * TILE_STEP + TILE_STEP // 2
        middles |= {code: (left + column * TILE_STEP, y) for column, code in enumerate(in_row)}
    return middles


@lru_cache(maxsize=32)
def lay_out(
    regions: tuple[tuple[str, BaseGeometry | None], ...],
    ground: tuple[BaseGeometry, ...],
    frame: BaseGeometry,
) -> Layout:
    """`regions` have their codes and outlines. `ground` is the land behind them, and `frame` must show."""
    project = Projection(main_body(frame), WIDTH, MAX_HEIGHT)
    outlines = {code: outline for code, outline in regions if outline}
    drawn = _finest(outlines)
    shapes = {code: _shape(_polygons(project(outlines[code]))) for code in reversed(drawn)}
    shapes |= {code: NO_SHAPE for code, outline in regions if outline is None}

    small = sorted(code for code, shape in shapes.items() if shape.room < SMALLEST)
    tiles = _tiles(small, top=project.height + GUTTER)
    shapes |= {code: shapes[code]._replace(tile=middle) for code, middle in tiles.items()}
    rows_of_tiles = len({y for _, y in tiles.values()})

    # Land that a region covers exactly need not be drawn twice.
    hidden = {outlines[code] for code in drawn}
    in_view = {
        land: polygons for land in ground if land not in hidden and (polygons := _polygons(project(land)))
    }
    return Layout(
        height=project.height + rows_of_tiles * TILE_STEP + 2 * GUTTER,
        ground="".join(map(_path, in_view.values())),
        has_bare_land=any(_shows_through(land, list(hidden)) for land in in_view),
        shapes=shapes,
    )
