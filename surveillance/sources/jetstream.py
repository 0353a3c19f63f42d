"""Bluesky's firehose of posts, over a WebSocket."""

import re
import time
from collections.abc import Generator
from contextlib import closing, suppress
from itertools import chain
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

from websockets.exceptions import InvalidStatus, InvalidURI, WebSocketException
from websockets.sync.client import connect

from surveillance.errors import Refusal
from surveillance.readers.posts import bluesky
from surveillance.readers.posts.json_lines import MALFORMED, loads
from surveillance.sources import failures, http

SECOND = 1_000_000
# The firehose carries dozens of posts a second, so this long without one is a dead connection.
SILENCE_SECONDS = 30
MAX_FRAME = 4 * 1024**2
# Events are not quite in order of time, so resuming by time starts this far back.
OVERLAP = 5 * SECOND
ERROR_FRAME = re.compile(rb'{\s*"\$type":\s*"error"')

Events = Generator[bluesky.Event, None, None]


class Dropped(Refusal):
    """Worth another connection, after `seconds` if the service names a wait."""

    def __init__(self, cause: str, seconds: float = 0) -> None:
        super().__init__(cause)
        self.seconds = seconds


class CursorTooOld(Refusal):
    pass


class Position(NamedTuple):
    time_us: int
    seq: int = 0  # The first version's servers give none.


def events_after(url: str, last: Position) -> Events:
    """By sequence number, as resuming by time can replay an hour. Some of the last seconds may come again.

    A number holds only on the server that gave it, and only while that keeps the event. So the first
    event must bear it out, or else the time is used, and the stream starts with the oldest that is kept.
    """
    if last.seq:
        with suppress(CursorTooOld), closing(events(url, last.seq)) as resumed:
            first = next(resumed)
            if abs(first.time_us - last.time_us) <= OVERLAP:
                yield from (event for event in chain([first], resumed) if event.seq > last.seq)
                return
    yield from events(url, last.time_us - OVERLAP)


def events(url: str, cursor: int | None = None) -> Events:
    """From a sequence number or a time, or else from now. It only ends with an error."""
    service = failures.service_of(url)
    silence = http.allowed_seconds(SILENCE_SECONDS)
    unread = b""  # The latest frame, if it held no event. It may hold a post, so only an error is quoted.
    try:
        with connect(
            _address(url, cursor),
            user_agent_header=http.USER_AGENT,
            open_timeout=http.allowed_seconds(http.CONNECT_SECONDS),
            close_timeout=1,
            ping_interval=None,
            max_size=MAX_FRAME,
            max_queue=64,
        ) as socket:
            deadline = time.monotonic() + silence
            while time.monotonic() < deadline:
                frame = socket.recv(silence, decode=False)
                event = _event(frame)
                unread = b"" if event else frame
                if event:
                    yield event
                    deadline = time.monotonic() + silence
            raise Dropped(f"{service} sends something other than posts, so its format may have changed.")
    except InvalidStatus as error:
        raise _refusal(service, error) from None
    except InvalidURI:
        raise Refusal("Jetstream’s address must start with wss:// or ws://.") from None
    except (OSError, WebSocketException) as error:
        reason = failures.quoted(unread) if ERROR_FRAME.match(unread) else ""
        raise Dropped(failures.unreachable(service, error) + reason) from None


def _address(url: str, cursor: int | None) -> str:
    first_version = urlsplit(url).path.rstrip("/").endswith("/subscribe")
    query = {"wantedCollections" if first_version else "collections": bluesky.POSTS}
    if cursor:
        query["cursor"] = str(cursor)
    return f"{url}?{urlencode(query)}"


def _event(frame: bytes) -> bluesky.Event | None:
    try:
        return bluesky.event(loads(frame))
    except (Refusal, *MALFORMED):  # Anyone can publish a record that is not a post.
        return None


def _refusal(service: str, error: InvalidStatus) -> Refusal:
    status = error.response.status_code
    content = bytes(error.response.body)
    cause = failures.answered(service, status, content)
    if http.is_passing(status):
        return Dropped(cause, http.asked_wait(error.response.headers, otherwise=0))
    return CursorTooOld(cause) if b"CursorTooOld" in content else Refusal(cause)
