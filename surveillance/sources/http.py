"""Downloads with limits of time and size, and patience with a service that is busy."""

import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from importlib.metadata import version
from typing import NamedTuple

import requests

from surveillance.errors import Refusal
from surveillance.readers.sheets import check_size

CONNECT_SECONDS, READ_SECONDS, TOTAL_SECONDS = 10, 120, 600
PAUSES = (5, 5, 10, 20)  # Before each further attempt.
# A service that asks for a longer wait is left alone until then.
MAX_WAIT, MAX_BAR = 300, 86_400
USER_AGENT = f"fludetector/{version('fludetector')}"


class Busy(Refusal):
    def __init__(self, service: str, seconds: float) -> None:
        super().__init__(
            f"{service} has reached its rate limit, and asks for {seconds / 60:.0f} minutes’ rest."
        )
        self.seconds = seconds


class Reply(NamedTuple):
    status: int
    headers: Mapping[str, str]
    content: bytes


def download(
    url: str, params: Mapping[str, str] | None = None, headers: Mapping[str, str] | None = None
) -> bytes:
    return content_of(url, fetch(url, params, headers))


def content_of(url: str, reply: Reply) -> bytes:
    if reply.status != requests.codes.ok:
        raise Refusal(f"{url} answered {reply.status}.")
    return reply.content


def fetch(
    url: str, params: Mapping[str, str] | None = None, headers: Mapping[str, str] | None = None
) -> Reply:
    """Network errors, 429 and 5xx are tried again."""
    for pause in (*PAUSES, None):
        try:
            reply = _get(url, params, headers or {})
        except requests.RequestException as error:
            if pause is None:
                raise Refusal(f"{url} could not be fetched ({type(error).__name__}).") from None
            time.sleep(pause)
            continue
        # A monthly allowance that is used up does not come back by waiting.
        if pause is None or (reply.status != 429 and reply.status < 500) or b"usage-capped" in reply.content:
            break
        wait(url, asked_wait(reply.headers, pause))
    return reply


def asked_wait(headers: Mapping[str, str], otherwise: float) -> float:
    """Seconds, by Retry-After or by the time at which a used-up rate limit starts afresh."""
    try:
        if after := headers.get("retry-after"):
            return int(after) if after.isdecimal() else parsedate_to_datetime(after).timestamp() - time.time()
        if headers.get("x-rate-limit-remaining") == "0":
            return int(headers["x-rate-limit-reset"]) - time.time()
    except (KeyError, ValueError):
        pass
    return otherwise


def wait(service: str, seconds: float) -> None:
    if seconds > MAX_WAIT:
        raise Busy(service, min(seconds, MAX_BAR))
    time.sleep(max(seconds, 0))


def _get(url: str, params: Mapping[str, str] | None, headers: Mapping[str, str]) -> Reply:
    with requests.get(
        url,
        params,
        headers={"User-Agent": USER_AGENT, **headers},
        timeout=(CONNECT_SECONDS, READ_SECONDS),
        stream=True,
        allow_redirects=not headers,  # A redirect would carry a key to another host.
    ) as response:
        content, deadline = bytearray(), time.monotonic() + TOTAL_SECONDS
        for chunk in response.iter_content(16 * 1024):
            content += chunk
            check_size(len(content))
            if time.monotonic() > deadline:
                raise requests.Timeout
        return Reply(response.status_code, response.headers, bytes(content))
