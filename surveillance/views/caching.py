"""Keeps public responses in memory until the data changes. It also gives them ETags, and the API its CORS."""

import gzip
import hashlib
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from cachetools import LRUCache
from django.conf import settings
from django.db import DatabaseError, InterfaceError
from django.http import HttpRequest, HttpResponse
from django.utils.cache import get_conditional_response

from surveillance.models import PageVersion
from surveillance.queries.sharing import Answers, sharing

NOT_CACHED = ("/admin", "/assets/", "/healthz", "/metrics", "/status")
MAX_BYTES = 64 * 1024**2
# One huge download must not push out all the pages.
LARGEST_PAGE = MAX_BYTES // 4
# About what a page's key and headers take.
OVERHEAD_BYTES = 2000
# Higher levels take twice as long, and save little.
GZIP_LEVEL = 4
CORS = {
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Allow-Headers": "If-None-Match",
    "Access-Control-Expose-Headers": "ETag, Content-Disposition",
}

View = Callable[[HttpRequest], HttpResponse]


@dataclass(frozen=True)
class Stamp:
    """Which data something was made from, and when that was first read."""

    version: int | None  # None while the database is down.
    made_at: float = field(default_factory=time.monotonic)

    def is_fresh(self, version: int | None) -> bool:
        return self.version == version and time.monotonic() - self.made_at < settings.PAGE_CACHE_SECONDS


class Page(NamedTuple):
    stamp: Stamp
    headers: dict[str, str]
    plain: bytes
    compressed: bytes

    @classmethod
    def of(cls, response: HttpResponse, stamp: Stamp) -> "Page":
        headers = {
            **response.headers,
            "ETag": f'W/"{hashlib.sha256(response.content).hexdigest()[:24]}"',
            "Cache-Control": "public, no-cache",
            "Vary": "Accept-Encoding",
        }
        return cls(stamp, headers, response.content, gzip.compress(response.content, GZIP_LEVEL, mtime=0))

    def size(self) -> int:
        return len(self.plain) + len(self.compressed) + OVERHEAD_BYTES

    def response(self, *, compressed: bool) -> HttpResponse:
        content = self.compressed if compressed else self.plain
        response = HttpResponse(content, headers={**self.headers, "Content-Length": len(content)})
        if compressed:
            response["Content-Encoding"] = "gzip"
        return response


class PublicPageCache:
    def __init__(self, get_response: View) -> None:
        self._get_response = get_response
        self._lock = threading.Lock()
        self._pages = LRUCache[tuple[str, ...], Page](MAX_BYTES, Page.size)
        self._stamp = Stamp(version=None)
        self._answers: Answers = {}

    def __call__(self, request: HttpRequest) -> HttpResponse:
        is_api = request.path.startswith("/api/")
        if is_api and request.method == "OPTIONS":
            response = HttpResponse(status=204, headers={"Allow": "GET, HEAD, OPTIONS"})
        elif request.method in ("GET", "HEAD") and not request.path.startswith(NOT_CACHED):
            response = self._cached(request)
        else:
            response = self._get_response(request)
        if is_api:
            for name, value in CORS.items():
                response[name] = value
        return response

    def _cached(self, request: HttpRequest) -> HttpResponse:
        key = request.scheme or "", request.get_host(), request.path, request.META.get("QUERY_STRING", "")
        version = _page_version()
        with self._lock:
            page = self._pages.get(key)
        # Taken out, so that the response is not compressed before it gets here.
        encodings = request.META.pop("HTTP_ACCEPT_ENCODING", "")
        # While the database is down, the last page is better than none. It gives its own dates.
        if page is None or (version is not None and not page.stamp.is_fresh(version)):
            stamp, answers = self._shared_answers(version)
            request.method = "GET"
            with sharing(answers):
                response = self._get_response(request)
            if response.status_code != 200:
                return response
            page = Page.of(response, stamp)
            if len(page.plain) < LARGEST_PAGE:
                with self._lock:
                    self._pages[key] = page
        response = page.response(compressed="gzip" in encodings)
        return get_conditional_response(request, etag=response["ETag"], response=response) or response

    def _shared_answers(self, version: int | None) -> tuple[Stamp, Answers]:
        """A page takes their stamp, so that it is never fresher than what it was made from."""
        with self._lock:
            if not self._stamp.is_fresh(version):
                self._stamp = Stamp(version)
                self._answers = {}
            return self._stamp, self._answers


def _page_version() -> int | None:
    try:
        return PageVersion.current()
    except (DatabaseError, InterfaceError):
        return None
