"""What the exports of twarc, rtweet, snscrape and twint say in their own ways."""

import re
from collections.abc import Callable
from typing import Any

from surveillance.readers.posts.records import Raw
from surveillance.readers.posts.twitter import SPOTS, place_tag

NUMBER = re.compile(r"-?\d+(?:\.\d+)?(?:e-\d+)?")

Cells = dict[str, Any]  # By simplified name.


def _numbers(cell: Any) -> list[float]:
    return [float(number) for number in NUMBER.findall(str(cell))]


def _with_point(raw: Raw, cell: Any, *, latitude_first: bool) -> Raw:
    if len(point := _numbers(cell)) != 2:
        return raw
    lat, lon = point if latitude_first else point[::-1]
    return raw._replace(lat=lat, lon=lon)


def _field(value: Any, name: str) -> Any:
    """Of a nested object, which CSV holds as Python would print it."""
    if isinstance(value, dict):
        return value.get(name)
    found = re.search(rf"""\b{name}['"]?[:=] ?(?:'((?:\\.|[^'\\])*)'|"([^"]*)"|(-?[\d.]+))""", str(value))
    return found and (found[1] or found[2] or found[3])


def twarc2(raw: Raw, row: Cells) -> Raw:
    tag = place_tag(
        raw.place, row.get("geoplacetype"), row.get("geocountrycode"), _numbers(row.get("geogeobbox"))
    )
    return _with_point(raw, row.get("geocoordinatescoordinates"), latitude_first=False)._replace(
        text=raw.text and str(raw.text).replace("\\n", "\n"),
        retweet=raw.retweet or bool(row.get("referencedtweetsretweetedid")) or row.get("type") == "retweeted",
        **tag,
    )


def twarc1(raw: Raw, row: Cells) -> Raw:
    raw = _with_point(raw, row.get("coordinates"), latitude_first=False)
    return raw._replace(retweet=raw.retweet or row["tweettype"] == "retweet")


def rtweet(raw: Raw, row: Cells) -> Raw:
    """It puts an x before each id to keep it from spreadsheets, and writes NA for what is missing."""
    row = {name: None if cell == "NA" else cell for name, cell in row.items()}
    corners = _numbers(row.get("bboxcoords"))
    longitudes, latitudes = corners[:4], corners[4:]
    box = [min(longitudes), min(latitudes), max(longitudes), max(latitudes)] if len(corners) == 8 else []
    return _with_point(raw, row.get("geocoords"), latitude_first=True)._replace(
        id=str(raw.id or "").removeprefix("x"),
        **place_tag(row.get("placefullname"), row.get("placetype"), row.get("countrycode"), box),
    )


def snscrape(raw: Raw, row: Cells) -> Raw:
    name, kind, country = (_field(row.get("place"), field) for field in ("fullName", "type", "countryCode"))
    # Where a post has only a place, snscrape gives a corner of that place as its coordinates.
    point = row.get("coordinates") if not name or kind in SPOTS else None
    return raw._replace(
        lat=_field(point, "latitude"),
        lon=_field(point, "longitude"),
        user_location=_field(row.get("user"), "location") or raw.user_location,
        retweet=bool(row.get("retweetedtweet")),
        **place_tag(name, kind, country, []),
    )


def twint(raw: Raw, row: Cells) -> Raw:
    """Its times are those of the machine that ran it, unless `created_at` is a number."""
    if not str(raw.created_at).isdigit() and re.fullmatch(r"[-+]?\d{1,4}", zone := str(row["timezone"])):
        raw = raw._replace(created_at=f"{row.get('date')} {row.get('time')} {int(zone):+05}")
    if "coordinates" in str(raw.place):
        raw = _with_point(raw, raw.place, latitude_first=True)._replace(place=None)
    return raw._replace(user_location=row.get("near"))  # The place that was searched around.


def date_and_time(raw: Raw, row: Cells) -> Raw:
    apart = "createdat" not in row and ":" not in str(raw.created_at) and ":" in str(row["time"])
    return raw._replace(created_at=f"{raw.created_at} {row['time']}") if apart else raw


# By the columns that give each away.
TOOLS: dict[tuple[str, ...], Callable[[Raw, Cells], Raw]] = {
    ("geocoordinatescoordinates",): twarc2,
    ("referencedtweetsretweetedid",): twarc2,
    ("tweettype",): twarc1,
    ("statusid", "isretweet"): rtweet,
    ("statusid", "screenname"): rtweet,
    ("retweetedtweet",): snscrape,
    ("renderedcontent",): snscrape,
    ("tweet", "timezone"): twint,
    ("date", "time"): date_and_time,
}
