"""Bluesky's firehose of posts, over a WebSocket."""

from collections.abc import Generator
from urllib.parse import urlencode, urlsplit

from websockets.exceptions import InvalidStatus, WebSocketException
from websockets.sync.client import connect

from surveillance.errors import Refusal
from surveillance.readers.posts import bluesky
from surveillance.readers.posts.json_lines import MALFORMED, loads
from surveillance.sources import http

# The firehose carries dozens of posts a second, so this much silence is a dead connection.
SILENCE_SECONDS = 30
MAX_FRAME = 4 * 1024**2


class Dropped(Refusal):
    """Worth another connection, after `seconds` if the service names a wait."""

    def __init__(self, cause: str, seconds: float = 0) -> None:
        super().__init__(cause)
        self.seconds = seconds


def events(url: str, since_us: int) -> Generator[bluesky.Event, None, None]:
    """From that time on, or from the oldest that Jetstream still has. Some may come twice."""
    first_version = urlsplit(url).path.rstrip("/").endswith("/subscribe")
    query = urlencode(
        {"wantedCollections" if first_version else "collections": bluesky.POSTS, "cursor": since_us}
    )
    try:
        with connect(
            f"{url}?{query}",
            user_agent_header=http.USER_AGENT,
            open_timeout=http.CONNECT_SECONDS,
            close_timeout=1,
            ping_interval=None,
            max_size=MAX_FRAME,
            max_queue=64,
        ) as socket:
            while True:
                frame = socket.recv(SILENCE_SECONDS, decode=False)
                try:
                    event = bluesky.event(loads(frame))
                except (Refusal, *MALFORMED):  # Anyone can publish a record that is not a post.
                    continue
                if event:
                    yield event
    except InvalidStatus as error:
        status = error.response.status_code
        if status != 429 and status < 500:
            raise Refusal(f"{url} answered {status}.") from None
        raise Dropped(f"{url} answered {status}.", http.asked_wait(error.response.headers, 0)) from None
    except (OSError, WebSocketException) as error:
        raise Dropped(f"{url} could not be read ({type(error).__name__}).") from None
