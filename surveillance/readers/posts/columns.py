"""Which columns, or keys of a flat JSON object, hold a post's fields."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import Any

from surveillance.readers.posts import reddit
from surveillance.readers.posts.records import Raw
from surveillance.readers.posts.tools import TOOLS
from surveillance.readers.table import simplify

# Simplified, and the best first.
NAMES = Raw(
    id=("idstr", "id", "statusid", "tweetid"),
    created_at=("createdat", "datetime", "date"),
    text=("fulltext", "text", "rawcontent", "content", "tweet"),
    lat=("lat", "latitude"),
    lon=("lon", "lng", "long", "longitude"),
    place=("placefullname", "geofullname", "place"),
    user_location=("userlocation", "authorlocation", "location"),
    retweet=("retweet", "isretweet"),
    country=(),
    community=("subreddit",),
)
NEEDED = (NAMES.id, NAMES.created_at, NAMES.text)
# The place of a field that the file lacks: a None that is put after each row's last cell.
ABSENT = -1


def names_posts(header: Sequence[str]) -> bool:
    names = set(map(simplify, header))
    return reddit.names_posts(names) or all(names.intersection(options) for options in NEEDED)


@lru_cache(maxsize=256)
def layout(header: tuple[str, ...]) -> Callable[[list[Any]], Raw | str]:
    """A function from a row's cells to its post."""
    names = list(map(simplify, header))
    if reddit.names_posts(names):
        return lambda cells: reddit.from_row(dict(zip(names, cells, strict=False)))
    positions = [next((names.index(name) for name in known if name in names), ABSENT) for known in NAMES]
    pick = itemgetter(*positions)

    def plain(cells: list[Any]) -> Raw:
        return Raw._make(pick([*cells, None]))

    tool = next((tool for signs, tool in TOOLS.items() if set(signs).issubset(names)), None)
    if tool is None:
        return plain
    return lambda cells: tool(plain(cells), dict(zip(names, cells, strict=False)))
