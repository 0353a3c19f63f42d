"""CDC's ILINet with its revisions, from version 5 of Delphi's Epidata API."""

from collections.abc import Iterator
from datetime import date

from surveillance.sources.http import download

# States have no weighted rate, and only their patient numbers tell a true zero from an empty week.
# That makes five requests, which is what the archive allows in a minute without a key.
SIGNALS = {"nation": ["wili"], "hhs": ["wili"], "census_division": ["wili"], "state": ["ili", "num_patients"]}


def archives(base_url: str, token: str, since: date | None) -> Iterator[tuple[str, bytes]]:
    """For each kind of place, a CSV file of every change of value that Delphi recorded from `since` on."""
    for geo_type, signals in SIGNALS.items():
        query = {"source": "fluview_ilinet", "geo_type": geo_type}
        if since:
            query["report_time_query"] = f">={since}"
        replies = [
            download(f"{base_url}archive/", {**query, "signal": signal}, {"token": token} if token else None)
            for signal in signals
        ]
        yield geo_type, b"\n".join(replies)
