"""Regions with outlines of their own, which colour the maps and place later posts."""

from collections import Counter
from functools import cache

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from surveillance.actions.posts.places import rest_of
from surveillance.errors import Refusal
from surveillance.models import Location, Region
from surveillance.models.outlines import Outline
from surveillance.models.site import sole_writer
from surveillance.places.outlines import outlines_in
from surveillance.places.towns import nearest_towns, towns
from surveillance.readers.geojson import OutlinedRegion

# One region lies in another when this much of it does. Outlines from two sources never match exactly.
MOSTLY = 0.9


def import_regions(listed: list[OutlinedRegion]) -> dict[Region, str]:
    """Adds the new ones, and gives each its outline: all of them or none. Returns a remark on each."""
    remarks = {}
    with sole_writer():
        for one in sorted(listed, key=lambda one: -one.outline.area):
            region = Region.objects.filter(code=one.code).first()
            areas = _areas_under(one.outline)
            if not areas:
                raise Refusal(f"{one.name} is far from any town. GeoJSON puts longitude before latitude.")
            if region is None:
                region = areas[0].taken_after(code=one.code)
            elif region.country not in {area.country for area in areas}:
                raise Refusal(
                    f"{one.name} cannot have the code {one.code}: that is {region.name}, elsewhere."
                )
            region.name = one.name
            region.kind = one.kind or region.kind
            if one.population is not None:
                region.population = one.population
            region.save()
            remarks[region] = give_outline(region, one.outline)
    return remarks


def give_outline(region: Region, outline: BaseGeometry) -> str:
    """Returns where it was put."""
    with sole_writer():
        earlier = Outline.objects.filter(region=region).first()
        Outline.objects.update_or_create(region=region, defaults={"wkb": outline.wkb})
        rest_of(region)
        areas = [area for area in _areas_under(outline) if area.country == region.country and area != region]
        if not region.wholes.exists() and region.code != region.country:
            _fit_in(region, outline, areas)
        _take_centres(region, outline, earlier.shape if earlier else None)
    related = Region.objects.around([region.pk]) | Region.objects.within([region.pk])
    remark = f"part of {', '.join(whole.name for whole in region.wholes.all()) or 'no other region'}"
    if outside := [area.name for area in areas if area.pk not in related]:
        remark += f"; it reaches into {', '.join(outside)}, whose posts it takes only from urban centres"
    return remark


@cache
def _town_points() -> shapely.STRtree:
    coordinates = np.array([(town.longitude, town.latitude) for town in towns()], float)
    return shapely.STRtree(np.asarray(shapely.points(coordinates)))


def _areas_under(outline: BaseGeometry) -> list[Region]:
    """The nations, states or countries of its towns, the most populous part first."""
    inside = [towns()[n] for n in _town_points().query(outline, predicate="intersects")]
    if not inside:
        middle = outline.representative_point()
        inside = list(filter(None, nearest_towns(np.array([middle.y]), np.array([middle.x]))))
    people = Counter[str]()
    for town in inside:
        people[town.region] += town.population
    regions = Region.objects.in_bulk(people, field_name="code")
    return [regions[code] for code, _ in people.most_common() if code in regions]


def _lies_in(inner: BaseGeometry | None, outer: BaseGeometry) -> bool:
    return bool(inner and inner.area < outer.area and inner.intersection(outer).area >= MOSTLY * inner.area)


def _fit_in(region: Region, outline: BaseGeometry, areas: list[Region]) -> None:
    """It becomes a part of the smallest region around it, and the whole of those that it covers."""
    family = Region.objects.filter(country=region.country).exclude(pk__in=Region.objects.within([region.pk]))
    built_in = outlines_in(region.country)
    given = {
        one.region: one.shape for one in Outline.objects.filter(region__in=family).select_related("region")
    }
    divisions = {
        one: built_in[one.code]
        for one in family.filter(code__in=built_in, code__startswith=f"{region.country}-")
    }
    shapes = divisions | {area: built_in[area.code] for area in areas if area.code in built_in} | given
    covered = [
        other for other, shape in shapes.items() if other.code != other.country and _lies_in(shape, outline)
    ]
    around = [other for other, shape in shapes.items() if _lies_in(outline, shape)]
    if around:
        whole = min(around, key=lambda other: shapes[other].area)
    elif areas and not any(area in covered for area in areas):
        whole = areas[0]
    else:
        whole = Region.objects.get(code=region.country)
    if whole.pk not in Region.objects.within(other.pk for other in (region, *covered)):
        region.wholes.add(whole)
    region.parts.add(*covered)


def _take_centres(region: Region, outline: BaseGeometry, earlier: BaseGeometry | None) -> None:
    for centre in Location.objects.exclude(latitude=None).exclude(region=region):
        point = shapely.Point(np.array([centre.longitude, centre.latitude], float))
        if outline.intersects(point):
            centre.also_in.add(region)
        elif earlier and earlier.intersects(point):
            centre.also_in.remove(region)
