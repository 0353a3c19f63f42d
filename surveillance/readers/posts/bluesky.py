"""The events of Bluesky's Jetstream, in either version of its protocol."""

from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from surveillance.readers.posts.records import Raw

POSTS = "app.bsky.feed.post"
REPOSTS = "app.bsky.feed.repost"
# Wrong clocks and time zones stay within this.
OLDEST = timedelta(days=1)


class Event(NamedTuple):
    time_us: int  # When Jetstream saw it. A post's own time is whatever its author's app says.
    author: str
    uri: str = ""
    post: Raw | None = None
    languages: tuple[str, ...] = ()
    withdrawn: bool = False  # The post at `uri` is deleted or edited. Without a `uri`, all of the author's.
    seq: int = 0  # Its place in the stream, if the server numbers it.


def is_frame(record: dict[str, Any]) -> bool:
    return "time_us" in record or "payload" in record


def _is_old(record: dict[str, Any], time_us: int) -> bool:
    """Jetstream resends whole accounts, and people import their old tweets. Both count as reposts."""
    try:
        written = datetime.fromisoformat(record["createdAt"])
    except (KeyError, TypeError, ValueError):
        return False
    seen = datetime.fromtimestamp(time_us / 1e6, UTC)
    return seen - written.replace(tzinfo=written.tzinfo or UTC) > OLDEST


def event(frame: dict[str, Any]) -> Event | None:
    """None for a notice about the stream itself."""
    body = frame.get("payload", frame)
    if "did" not in body:
        return None
    seq = int(body.get("seq") or body.get("cursor") or 0)
    time_us = int(body.get("time_us") or round(datetime.fromisoformat(body["time"]).timestamp() * 1e6))
    author = str(body["did"])
    commit = body.get("commit", body)
    if "account" in body:
        return Event(time_us, author, withdrawn=body["account"].get("active") is False, seq=seq)
    collection = commit.get("collection")
    uri = f"at://{author}/{collection}/{commit.get('rkey')}"
    if collection not in (POSTS, REPOSTS):
        return Event(time_us, author, seq=seq)
    if commit.get("operation") != "create":
        return Event(time_us, author, uri, withdrawn=collection == POSTS, seq=seq)
    record = commit["record"]
    languages = tuple(str(tag).partition("-")[0].lower() for tag in record.get("langs") or ())
    post = Raw(uri, time_us, record.get("text"), retweet=collection == REPOSTS or _is_old(record, time_us))
    return Event(time_us, author, uri, post, languages, seq=seq)
