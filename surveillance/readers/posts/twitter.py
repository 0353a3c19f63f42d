"""Tweets as versions 1.1 and 2 of the API give them. Quoted and included tweets are not posts of the file."""

from collections.abc import Sequence
from typing import Any

from surveillance.readers.posts.records import Raw

Record = dict[str, Any]
# A tag of these kinds has a name that no gazetteer of towns knows.
SPOTS = ("poi", "neighborhood")
SMALL_BOX_DEGREES = 0.6
KEYS = frozenset(
    {
        "id_str",
        "user",
        "author",
        "author_id",
        "geo",
        "coordinates",
        "place",
        "referenced_tweets",
        "referenced_posts",
        "retweeted_status",
        "extended_tweet",
        "note_tweet",
        "note_post",
    }
)
NOTICES = frozenset(
    {
        "delete",
        "limit",
        "scrub_geo",
        "status_withheld",
        "user_withheld",
        "disconnect",
        "warning",
        "errors",
        "meta",
    }
)


def place_tag(name: Any, kind: Any, country: Any, box: Sequence[float]) -> dict[str, Any]:
    """The `place` and `country` of a Raw. `box` is west, south, east and north.

    A small place goes by its middle, as most are in no gazetteer. An American town's name gives its state.
    """
    if len(box) == 4 and (kind in SPOTS or country != "US"):
        west, south, east, north = box
        if max(east - west, north - south) <= SMALL_BOX_DEGREES:
            name = f"{(south + north) / 2:.4f}, {(west + east) / 2:.4f}"
    return {"place": name, "country": country}


def tweet(record: Record) -> Raw:
    """Of either version. twarc2's flat form has the place inside `geo`, and the author inside the tweet."""
    geo = _object(record, "geo")
    exact = _object(record, "coordinates") or _object(geo, "coordinates")
    # The old `geo` has the latitude first.
    lon, lat = _array(exact, "coordinates") or _array(geo, "coordinates")[::-1] or (None, None)
    place = _object(record, "place") or geo
    references = record.get("referenced_tweets") or record.get("referenced_posts") or []
    longer = (
        _object(record, "extended_tweet") or _object(record, "note_tweet") or _object(record, "note_post")
    )
    return Raw(
        id=record.get("id_str") or record.get("id"),
        created_at=record.get("created_at"),
        text=longer.get("full_text") or longer.get("text") or record.get("full_text") or record.get("text"),
        lat=lat,
        lon=lon,
        user_location=(_object(record, "author") or _object(record, "user")).get("location"),
        retweet=bool(record.get("retweeted_status"))
        or any(reference.get("type") in ("retweeted", "reposted") for reference in references),
        **place_tag(place.get("full_name"), place.get("place_type"), place.get("country_code"), _box(place)),
    )


def page(reply: Record) -> list[Raw]:
    return [tweet(record) for record in tweets_in(reply)]


def tweets_in(reply: Record) -> list[Any]:
    """The tweets of a version 2 reply or line of its stream, each given the place and author listed apart."""
    places, users = (_by_id(_object(reply, "includes").get(kind)) for kind in ("places", "users"))
    data = reply.get("data") or []
    tweets = data if isinstance(data, list) else [data]
    for item in tweets:
        if isinstance(item, dict):
            item["place"] = places.get(str(_object(item, "geo").get("place_id"))) or item.get("place")
            item["author"] = users.get(str(item.get("author_id"))) or item.get("author")
    return tweets


def _by_id(items: Any) -> dict[str, Record]:
    listed = items if isinstance(items, list) else []
    return {str(item["id"]): item for item in listed if isinstance(item, dict) and "id" in item}


def _object(record: Record, key: str) -> Record:
    return value if isinstance(value := record.get(key), dict) else {}


def _array(record: Record, key: str) -> list[Any]:
    """R writes {} for whatever is missing."""
    return value if isinstance(value := record.get(key), list) else []


def _box(place: Record) -> Sequence[float]:
    if rings := _object(place, "bounding_box").get("coordinates"):
        longitudes, latitudes = zip(*rings[0], strict=True)
        return min(longitudes), min(latitudes), max(longitudes), max(latitudes)
    return _object(place, "geo").get("bbox") or []
