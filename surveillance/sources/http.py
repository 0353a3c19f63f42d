"""Downloads with limits of time and size, and patience with a service that is busy."""

import time
from collections.abc import Mapping
from importlib.metadata import version

import requests
from requests.adapters import HTTPAdapter
from urllib3 import Retry

from surveillance.errors import Refusal
from surveillance.readers.sheets import check_size

CONNECT_SECONDS, READ_SECONDS, TOTAL_SECONDS = 10, 120, 600
RETRY = Retry(
    total=4,
    backoff_factor=2,
    backoff_max=60,
    retry_after_max=300,
    status_forcelist=[429, 500, 502, 503, 504],
    raise_on_status=False,
)


def download(
    url: str, params: Mapping[str, str] | None = None, headers: Mapping[str, str] | None = None
) -> bytes:
    with requests.Session() as session:
        for scheme in ("http://", "https://"):
            session.mount(scheme, HTTPAdapter(max_retries=RETRY))
        session.headers["User-Agent"] = f"fludetector/{version('fludetector')}"
        # A redirect would carry a key in `headers` to another host.
        options = {"timeout": (CONNECT_SECONDS, READ_SECONDS), "stream": True, "allow_redirects": not headers}
        try:
            with session.get(url, params=params, headers=headers, **options) as reply:  # type: ignore[arg-type]
                if reply.status_code != requests.codes.ok:
                    raise Refusal(f"{url} answered {reply.status_code} {reply.reason}.")
                return _body(reply)
        except requests.RequestException as error:
            raise Refusal(f"{url} could not be fetched ({type(error).__name__}).") from error


def _body(reply: requests.Response) -> bytes:
    content, deadline = bytearray(), time.monotonic() + TOTAL_SECONDS
    for chunk in reply.iter_content(64 * 1024):
        content += chunk
        check_size(len(content))
        if time.monotonic() > deadline:
            raise requests.Timeout
    return bytes(content)
