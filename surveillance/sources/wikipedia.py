"""Daily page views by people, from Wikimedia's analytics API, and redirects, from Wikipedia's own."""

from collections import defaultdict, deque
from collections.abc import Iterator
from datetime import date
from http import HTTPStatus
from typing import Any
from urllib.parse import quote

import orjson

from surveillance.sources import http

FIRST_DAY = date(2015, 7, 1)
# One limit covers all of Wikimedia's APIs.
PER_MINUTE = 200
PER_MINUTE_UNNAMED = 10  # Without a contact.
MINUTE = 60.0
TITLES_PER_QUERY = 50
MAX_CONTINUATIONS = 40  # Each has up to 500 redirects.
REDIRECTS_QUERY = {
    "action": "query",
    "format": "json",
    "formatversion": "2",
    "redirects": "1",
    "prop": "redirects",
    "rdprop": "title",
    "rdnamespace": "0",
    "rdshow": "!fragment",  # One that leads to a section is about something else.
    "rdlimit": "max",
}
MALFORMED = (AttributeError, KeyError, TypeError, ValueError)


class Client:
    def __init__(self, *, views_url: str, wiki_url: str, language: str, contacts: list[str]) -> None:
        """`wiki_url` has {language} in it. `contacts` are e-mail or web addresses."""
        language = "no" if language == "nb" else language
        self._views_url = views_url
        self._wiki_url = wiki_url.replace("{language}", language)
        self._scope = f"{language}.wikipedia/all-access/user"
        self._user_agent = f"{http.USER_AGENT} ({'; '.join(contacts)})" if contacts else http.USER_AGENT
        self.per_minute = PER_MINUTE if contacts else PER_MINUTE_UNNAMED
        self._asked: deque[float] = deque(maxlen=self.per_minute)

    def all_views(self, first: date, last: date) -> dict[date, int]:
        return self._views(f"aggregate/{self._scope}/daily/{first:%Y%m%d}00/{last:%Y%m%d}00")

    def views(self, title: str, first: date, last: date) -> dict[date, int]:
        """Under exactly this title. A day is absent if it had no view, or if it failed to load."""
        name = quote(title.replace(" ", "_"), safe="")
        return self._views(f"per-article/{self._scope}/{name}/daily/{first:%Y%m%d}/{last:%Y%m%d}")

    def _views(self, path: str) -> dict[date, int]:
        reply = self._fetch(self._views_url + path)
        if reply.status == HTTPStatus.NOT_FOUND:  # No views, not loaded, or no such title.
            return {}
        reply.check("page views")
        try:
            items = orjson.loads(reply.content)["items"]
            views = {date.fromisoformat(item["timestamp"][:8]): int(item["views"]) for item in items}
        except MALFORMED:
            raise reply.is_not("page views") from None
        return {day: count for day, count in views.items() if count > 0}

    def titles_of(self, articles: list[str]) -> dict[str, list[str]]:
        """For each article, its title today and then all that redirect to it."""
        leads_to: dict[str, str] = {}
        redirects = defaultdict[str, list[str]](list)
        for start in range(0, len(articles), TITLES_PER_QUERY):
            for reply, query in self._queries(articles[start : start + TITLES_PER_QUERY]):
                try:
                    for step in (*query.get("normalized", ()), *query.get("redirects", ())):
                        if "tofragment" not in step:
                            leads_to[step["from"]] = step["to"]
                    for page in query["pages"]:
                        redirects[page["title"]] += [other["title"] for other in page.get("redirects", ())]
                except MALFORMED:
                    raise reply.is_not("a list of redirects") from None
        found = {}
        for article in articles:
            titles = [article]
            while titles[-1] in leads_to and leads_to[titles[-1]] not in titles:
                titles.append(leads_to[titles[-1]])
            found[article] = [titles[-1], *redirects[titles[-1]]]
        return found

    def _queries(self, titles: list[str]) -> Iterator[tuple[http.Reply, Any]]:
        continuation: dict[str, str] = {}
        for _ in range(MAX_CONTINUATIONS):
            reply = self._fetch(
                self._wiki_url, {**REDIRECTS_QUERY, "titles": "|".join(titles), **continuation}
            )
            reply.check("a list of redirects")
            try:
                answer = orjson.loads(reply.content)
                query, continuation = answer["query"], dict(answer.get("continue", {}))
            except MALFORMED:
                raise reply.is_not("a list of redirects") from None
            yield reply, query
            if not continuation:
                return

    def _fetch(self, url: str, params: dict[str, str] | None = None) -> http.Reply:
        with http.paced(self._asked, MINUTE):
            return http.fetch(url, params, user_agent=self._user_agent)
