"""ECDC's ERVISS, which keeps its weekly files, and each earlier edition, in a public repository."""

from collections.abc import Iterator
from datetime import date
from http import HTTPStatus
from urllib.parse import urljoin

from dateutil.rrule import FR, WEEKLY, rrule

from surveillance.sources.downloads import Download, Request
from surveillance.sources.http import download, fetch

RATES = "ILIARIRates.csv"
POSITIVITY = "sentinelTestsDetectionsPositivity.csv"
FIRST_EDITION = date(2023, 11, 24)


def rates(request: Request) -> Iterator[Download]:
    """The request's address is that of today's rates. The other files lie beside it."""
    yield from _earlier_editions(request)
    yield Download(RATES, download(request.url))


def positivity(request: Request) -> Iterator[Download]:
    yield Download(POSITIVITY, download(urljoin(request.url, POSITIVITY)))


def _earlier_editions(request: Request) -> Iterator[Download]:
    """Each repeats five years of weeks, so only its lines that the one before lacks are handed on."""
    previous: set[bytes] = set()
    first = max(request.since or FIRST_EDITION, FIRST_EDITION)
    for friday in rrule(WEEKLY, byweekday=FR, dtstart=first, until=request.today):
        name = f"{friday:%Y-%m-%d}_{RATES}"
        reply = fetch(urljoin(request.url, f"snapshots/{name}"))
        if reply.status == HTTPStatus.NOT_FOUND:  # There was none that week.
            continue
        reply.check("rates")
        lines = reply.content.splitlines()
        if changed := [line for line in lines[1:] if line not in previous]:
            yield Download(name, b"\n".join([lines[0], *changed]), published=friday.date())
        previous = set(lines)
