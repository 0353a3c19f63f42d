"""plotly.js, from the installed package, so that a visitor's browser contacts no other host."""

import gzip
from functools import cache
from importlib.metadata import version
from importlib.resources import files

from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import cache_control
from django.views.decorators.vary import vary_on_headers

PLOTLY_VERSION = version("plotly")
YEAR_SECONDS = 365 * 86_400


@cache
def plotly_script(*, compressed: bool) -> bytes:
    script = (files("plotly") / "package_data" / "plotly.min.js").read_bytes()
    return gzip.compress(script, compresslevel=6) if compressed else script


@cache_control(public=True, max_age=YEAR_SECONDS, immutable=True)
@vary_on_headers("Accept-Encoding")
def plotly_js(request: HttpRequest, version: str) -> HttpResponse:
    """The version is in the address only so that an upgrade gets past caches."""
    compressed = "gzip" in request.headers.get("Accept-Encoding", "")
    headers = {"Content-Encoding": "gzip"} if compressed else {}
    return HttpResponse(plotly_script(compressed=compressed), content_type="text/javascript", headers=headers)
