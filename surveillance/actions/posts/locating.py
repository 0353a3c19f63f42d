"""Gives a batch of posts their locations and local days."""

from collections.abc import Collection

import numpy as np
import polars as pl

from surveillance.actions.posts.places import open_locator, rest_of
from surveillance.actions.posts.storing import local_day
from surveillance.models import Community, Region
from surveillance.places.communities import place_of
from surveillance.places.locator import NOWHERE, Locator

Whereabouts = tuple[int, str]  # A location and a time zone.
# An import's notes name this many of each part's communities that were not located, the busiest first.
NAMED_UNLOCATED = 3


def locate(posts: pl.DataFrame, default_region: Region | None) -> pl.DataFrame:
    """Adds location_id, which may be NOWHERE, and day."""
    locator = open_locator(default_region)
    locations, zones = locator.locate(
        latitudes=posts["lat"].to_numpy(),
        longitudes=posts["lon"].to_numpy(),
        tags=posts["place"].to_list(),
        countries=posts["country"].to_list(),
        profiles=posts["profile"].to_list(),
    )
    posts = posts.with_columns(location_id=pl.Series(locations), zone=pl.Series(zones, dtype=pl.String))
    if homes := _homes(set(posts["community"].unique()) - {""}, locator):
        rows = [(name, *home) for name, home in homes.items()]
        table = pl.DataFrame(rows, ["community", "location_id", "zone"], orient="row")
        posts = posts.update(table, on="community")
    # A date without a time is the local day already, and was read as midnight in UTC.
    posts = posts.with_columns(zone=pl.when("day_only").then(pl.lit("UTC")).otherwise("zone"))
    day = pl.coalesce(
        *(pl.when(pl.col("zone") == zone).then(local_day(zone)) for zone in posts["zone"].unique()),
        pl.lit(None, pl.Date),
    )
    return posts.with_columns(day=day).drop("lat", "lon", "place", "profile")


def notes_on_communities(unlocated: pl.DataFrame) -> list[str]:
    counts = unlocated.filter(pl.col("community") != "")["community"].value_counts()
    busiest = counts.sort("count", "community", descending=[True, False])["community"].head(NAMED_UNLOCATED)
    return [
        f"r/{name} has no place. To count it, add it to Reddit communities and import again."
        for name in busiest
    ]


def _homes(communities: Collection[str], locator: Locator) -> dict[str, Whereabouts]:
    """Of those that an analyst has placed, or that are named for a place."""
    if not communities:
        return {}
    decided = {row.name: row.region for row in Community.objects.select_related("region")}
    homes = {name: _whole(decided[name]) for name in communities if name in decided}
    places = {name: place for name in communities if name not in decided and (place := place_of(name))}
    regions = Region.objects.in_bulk({place.region for place in places.values()}, field_name="code")
    points = np.array([(place.latitude, place.longitude) for place in places.values()], float).reshape(-1, 2)
    for (name, place), centre in zip(places.items(), locator.nearest_centres(*points.T), strict=True):
        if centre:
            homes[name] = centre.id, centre.time_zone
        elif region := regions.get(place.region):
            homes[name] = rest_of(region).pk, place.time_zone or region.time_zone
    return homes


def _whole(region: Region | None) -> Whereabouts:
    return (rest_of(region).pk, region.time_zone) if region else (NOWHERE, "UTC")
