"""Recent posts, and counts of them, from version 2 of X's API."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any, NamedTuple

import orjson

from surveillance.errors import Refusal
from surveillance.readers.posts import twitter
from surveillance.readers.posts.json_lines import MALFORMED
from surveillance.readers.posts.records import Raw
from surveillance.sources import failures, http

# In thousandths of a dollar.
POST_PRICE = 5
COUNT_PRICE = 5
# In posts.
MIN_PAGE = 10
MAX_PAGE = 100
HISTORY_DAYS = 7
MAX_RADIUS_KM = 40
REFUSALS = {
    401: "X does not accept the token.",
    402: "The X account is out of credit.",
    403: "The X account has no access to search.",
    429: "The X account has reached a limit.",
}


class Page(NamedTuple):
    posts: list[Raw]
    next_token: str


class Circle(NamedTuple):
    """A place and a period to search."""

    latitude: float
    longitude: float
    radius_km: float
    start: datetime
    end: datetime

    def parameters(self, words: Iterable[str] = ()) -> dict[str, str]:
        radius = min(self.radius_km, MAX_RADIUS_KM)
        around = f"point_radius:[{self.longitude:.4f} {self.latitude:.4f} {radius:g}km]"
        query = f"{around} -is:retweet"
        if either := " OR ".join(words):
            query = f"({either}) {query}"
        start, end = (f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}" for moment in (self.start, self.end))
        return {"query": query, "start_time": start, "end_time": end}


class Client:
    def __init__(self, base_url: str, token: str, vocabulary: str) -> None:
        """X's guides call a post a "tweet", and its schema a "post". `vocabulary` is the word to send."""
        self._base = base_url
        self._headers = {"Authorization": f"Bearer {token}"}
        self._word = vocabulary
        self._last_headers: dict[str, Any] = {}

    def search(self, circle: Circle, words: Iterable[str], size: int, next_token: str) -> Page:
        """Asks for no author or place, which would cost more and are not needed."""
        query = {
            **circle.parameters(words),
            "max_results": str(size),
            f"{self._word}.fields": f"created_at,note_{self._word}",
        }
        if next_token:
            query["next_token"] = next_token
        reply = self._get("tweets/search/recent", query)
        try:
            found = orjson.loads(reply.content)
            return Page(list(twitter.page(found)), found["meta"].get("next_token") or "")
        except MALFORMED:
            # It is not quoted, as it may hold posts.
            raise Refusal(
                "X gave a reply that is not a page of posts. Its format may have changed."
            ) from None

    def count(self, circle: Circle) -> int:
        reply = self._get("tweets/counts/recent", {**circle.parameters(), "granularity": "hour"})
        try:
            meta = orjson.loads(reply.content)["meta"]
            return int(meta.get("total_tweet_count", meta.get("total_post_count")))
        except MALFORMED:
            raise reply.is_not("a count of posts") from None

    def _get(self, path: str, query: dict[str, str]) -> http.Reply:
        http.wait(
            "X’s rate limit is used up.", http.asked_wait(self._last_headers.get(path, {}), otherwise=0)
        )
        reply = http.fetch(self._base + path, query, self._headers)
        self._last_headers[path] = reply.headers
        if reply.status in REFUSALS:
            raise Refusal(REFUSALS[reply.status] + failures.quoted(reply.content))
        reply.check("posts")
        return reply
