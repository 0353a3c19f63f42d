"""Maps of levels."""

from collections.abc import Mapping
from typing import NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

from surveillance.drawing.layout import FINENESS, TILE, WIDTH, Shape, lay_out
from surveillance.drawing.scales import level_class
from surveillance.models import Region, Series
from surveillance.nowcast.seasons import ELEVATED, LEVELS
from surveillance.places.outlines import outlines_in
from surveillance.queries.geography import Geography, is_country, is_european
from surveillance.situation.facts import Direction, Situation
from surveillance.situation.words import trend

# Points that a map of Europe must hold: Iceland, Portugal, Cyprus and the North Cape.
EUROPE = shapely.MultiPolygon([shapely.Polygon([(-24.5, 65.5), (-10, 36.5), (35, 34.3), (27, 71.5)])])
# A label needs this much of a shape's radius for each letter.
ROOM_A_LETTER = 3.4
# The most letters of an abbreviation.
SHORT = 3
UNRATED = "unrated"
NOT_CURRENT = "none"
NO_DATA = "no-data"
GRADES = [level_class(level) for level in LEVELS]
LEGEND = {
    **{level_class(level): level.capitalize() for level in (*LEVELS, ELEVATED)},
    # Where few regions have a level, as in most of Europe, a map of grey alone would say nothing.
    f"{UNRATED}-{Direction.RISING}": "No level, rising",
    f"{UNRATED}-{Direction.FALLING}": "No level, falling",
    UNRATED: "No level",
    NOT_CURRENT: "No current estimate",
    NO_DATA: "No data",
}


class Area(NamedTuple):
    series: Series
    address: str
    shade: str  # A key of the legend, and a class in the style sheet.
    description: str
    path: str
    label: str
    x: int
    y: int


class Map(NamedTuple):
    height: int
    ground: str
    areas: list[Area]
    has_bare_land: bool
    width: int = WIDTH * FINENESS

    @property
    def legend(self) -> dict[str, str]:
        """The shades that are used. One level brings in all, so that the scale is plain."""
        used = {area.shade for area in self.areas}
        if not used.isdisjoint(GRADES):
            used.update(GRADES)
        if self.has_bare_land:
            used.add(NO_DATA)
        return {shade: name for shade, name in LEGEND.items() if shade in used}


Situations = Mapping[Series, Situation]


def map_of_parts(whole: Region, situations: Situations, geography: Geography) -> Map | None:
    """The finest regions that have figures. The whole is coloured only where none of its parts has any."""
    if (outline := geography.outline(whole)) is None:
        return None
    parts = {series: one for series, one in situations.items() if series.region != whole} or situations
    built_in = outlines_in(whole.country)
    divisions = [land for code, land in built_in.items() if code.startswith(f"{whole.code}-")]
    return _draw(parts, (outline, *divisions), outline, geography)


def map_of_europe(situations: Situations, geography: Geography) -> Map | None:
    """By country. Parts stand in only where their country has no official rates."""
    countries = [country for country in geography.countries.values() if is_european(country)]
    rated = {series.region.code for series, one in situations.items() if one.reports}
    shown = {
        series: one
        for series, one in situations.items()
        if is_country(series.region) or series.region.country not in rated
    }
    return _draw(shown, tuple(filter(None, map(geography.outline, countries))), EUROPE, geography)


def _draw(
    situations: Situations, ground: tuple[BaseGeometry, ...], frame: BaseGeometry, geography: Geography
) -> Map | None:
    if all(situation.is_stale for situation in situations.values()):
        return None
    by_code = {series.region.code: series for series in situations}
    outlines = tuple((code, geography.outline(by_code[code].region)) for code in sorted(by_code))
    layout = lay_out(outlines, ground, frame)
    areas = [_area(by_code[code], situations[by_code[code]], shape) for code, shape in layout.shapes.items()]
    return Map(layout.height * FINENESS, layout.ground, areas, layout.has_bare_land)


def _area(series: Series, situation: Situation, shape: Shape) -> Area:
    if shape.tile:
        x, y = shape.tile
        path = shape.path + _square(x, y)
        label = _abbreviation(series.region)
    else:
        x, y = shape.x, shape.y
        path = shape.path
        label = _label(series.region, shape.room)
    return Area(
        series=series,
        address=series.get_absolute_url(),
        shade=_shade(situation),
        description=f"{series.region.name}: {_description(situation)}",
        path=path,
        label=label,
        x=x * FINENESS,
        y=y * FINENESS,
    )


def _shade(situation: Situation) -> str:
    if situation.is_stale:
        return NOT_CURRENT
    if situation.level:
        return level_class(situation.level)
    return f"{UNRATED}-{situation.direction}" if situation.is_moving else UNRATED


def _description(situation: Situation) -> str:
    if situation.is_stale:
        return "not current"
    return ", ".join(filter(None, (situation.level or "no level", trend(situation))))


def _square(x: int, y: int) -> str:
    """The path of a tile about this middle."""
    left = (x - TILE // 2) * FINENESS
    top = (y - TILE // 2) * FINENESS
    side = TILE * FINENESS
    return f"M{left} {top}h{side}v{side}h-{side}z"


def _label(region: Region, room: float) -> str:
    """The longest that fits."""
    if _has_short_code(region):
        names = [_abbreviation(region)]
    else:
        names = [region.name, region.name.split()[0], _abbreviation(region)]
    return next((name for name in names if len(name) * ROOM_A_LETTER <= room), "")


def _has_short_code(region: Region) -> bool:
    return len(region.code.rpartition("-")[2]) <= SHORT


def _abbreviation(region: Region) -> str:
    if _has_short_code(region):
        return region.code.rpartition("-")[2].upper()
    words = [word for word in region.name.split() if word[0].isalnum()]
    return "".join(word[0] for word in words[:SHORT]) if len(words) > 1 else region.name[:SHORT]
