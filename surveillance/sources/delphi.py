"""CDC's figures with their revisions, from version 5 of Delphi's Epidata API."""

from collections import deque
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from surveillance.sources.downloads import Download, Request
from surveillance.sources.http import download, paced

# Without a key, the archive allows five requests a minute. The extra second is for the two clocks.
KEYLESS_REQUESTS = 5
WINDOW_SECONDS = 61


class Topic(NamedTuple):
    source: str
    geo_type: str
    signal: str
    companion: str = ""  # A second signal, without which the first cannot be read.


ILINET = (
    *(Topic("fluview_ilinet", geo_type, "wili") for geo_type in ("nation", "hhs", "census_division")),
    # States have no weighted rate, and only their patient numbers tell a true zero from an empty week.
    Topic("fluview_ilinet", "state", "ili", companion="num_patients"),
)
# NSSP's figures for larger areas than states are Delphi's own averages, not CDC's.
HOSPITALS = (
    *(
        Topic("nhsn", geo_type, f"confirmed_admissions_{virus}_ew")
        for virus in ("flu", "covid", "rsv")
        for geo_type in ("nation", "state", "hhs")
    ),
    *(
        Topic("nssp", geo_type, f"pct_ed_visits_{virus}")
        for virus in ("influenza", "covid", "rsv")
        for geo_type in ("nation", "state")
    ),
)
LABORATORIES = (
    *(
        Topic("fluview_resp_lab_clinical", geo_type, "pct_positive")
        for geo_type in ("nation", "state", "hhs")
    ),
    *(
        Topic("nrevss", geo_type, f"{virus}_{signal}")
        for virus in ("covid", "rsv")
        for geo_type, signal in (
            ("nation", "pct_positive"),
            ("state", "pct_positive_3wav"),
            ("hhs", "pct_positive"),
        )
    ),
)

_keyless_requests: deque[float] = deque(maxlen=KEYLESS_REQUESTS)


def downloads(topics: Sequence[Topic], request: Request) -> Iterator[Download]:
    """Each is a CSV file of every change of value that Delphi has recorded since the day asked for."""
    for source, geo_type, signal, companion in topics:
        query = {"source": source, "geo_type": geo_type}
        if request.since:
            query["report_time_query"] = f">={request.since}"
        replies = [_ask(request, {**query, "signal": name}) for name in (signal, companion) if name]
        yield Download(f"{signal} by {geo_type}", b"\n".join(replies))


ilinet = partial(downloads, ILINET)
hospitals = partial(downloads, HOSPITALS)
laboratories = partial(downloads, LABORATORIES)


def _ask(request: Request, query: dict[str, str]) -> bytes:
    url = f"{request.url}archive/"
    if request.token:
        return download(url, query, {"token": request.token})
    with paced(_keyless_requests, WINDOW_SECONDS):
        return download(url, query)
