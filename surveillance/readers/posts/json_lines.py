"""Posts as JSON, a line at a time. Each line shows its own format, so files may be joined."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

import orjson

from surveillance.errors import Refusal
from surveillance.readers.posts import bluesky, mastodon, twitter
from surveillance.readers.posts.columns import layout
from surveillance.readers.posts.lines import decoded, fault
from surveillance.readers.posts.records import Raw

PLAIN_KEYS = frozenset(("lat", "latitude", "user_location", "retweet", "location", "_type"))
MALFORMED = (AttributeError, IndexError, KeyError, OverflowError, TypeError, ValueError)


def read(content: bytes, first_line: int) -> Iterator[tuple[int, Raw | str]]:
    """Each post with the number of its line, or what is wrong with the line."""
    for number, line in enumerate(content.splitlines(keepends=True), first_line):
        try:
            for raw in _posts(loads(line)):
                yield number, raw
        except Refusal as refusal:
            if line.strip() and not line.startswith(b"```"):
                yield number, str(refusal)
        except MALFORMED:
            yield number, "The line does not hold what its format should."


def loads(line: bytes) -> Any:
    try:
        return orjson.loads(line)
    except orjson.JSONDecodeError:
        if problem := fault(text := decoded(line)):
            raise Refusal(problem) from None
    try:
        # Python writes NaN, and a text that was cut short may end in half an emoji.
        lenient = json.loads(text.lstrip("\ufeff"), parse_constant=lambda _: None)
        return orjson.loads(json.dumps(lenient, ensure_ascii=False).encode(errors="replace"))
    except (ValueError, RecursionError):
        cause = "The line is not valid JSON." if text.endswith("\n") else "The file is cut off in this line."
        raise Refusal(cause) from None


def _posts(record: Any) -> Iterable[Raw]:
    if isinstance(record, list):
        return [raw for item in record for raw in _posts(item if isinstance(item, dict) else None)]
    if not isinstance(record, dict):
        raise Refusal("The line is not a JSON object.")
    if PLAIN_KEYS.isdisjoint(record) and not isinstance(record.get("place"), str):
        if bluesky.is_frame(record):
            found = bluesky.event(record)
            return [found.post] if found and found.post else []
        if mastodon.is_status(record):
            return [mastodon.status(record)]
        if "created_at" in record and not twitter.KEYS.isdisjoint(record):
            return [twitter.tweet(record)]
        if "text" not in record:
            if "data" in record:
                return twitter.page(record)
            if "statuses" in record:
                return map(twitter.tweet, record["statuses"])
            if not twitter.NOTICES.isdisjoint(record):
                return []
    return [layout(tuple(record))([*record.values()])]
