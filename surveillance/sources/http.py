"""Downloads with limits of time and size, and patience with a service that is busy."""

import time
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from importlib.metadata import version
from typing import NamedTuple

import requests
import urllib3

from surveillance.errors import Refusal
from surveillance.readers.sheets import MAX_BYTES
from surveillance.sources import failures
from surveillance.weeks import SECONDS_A_DAY

CONNECT_SECONDS = 10
READ_SECONDS = 120
TOTAL_SECONDS = 600
PAUSES = (5, 5, 10, 20)  # Before each further attempt.
# A service that asks for a longer wait is left alone until then.
MAX_WAIT = 300
MAX_BAR = SECONDS_A_DAY  # But no longer than this.
USER_AGENT = f"fludetector/{version('fludetector')}"
CHUNK_BYTES = 64 * 1024

_single_attempt_seconds = ContextVar[float | None]("single_attempt_seconds", default=None)


class Unavailable(Refusal):
    """An outage, which is worth another try after `seconds`."""

    seconds: float = 3600


class Busy(Unavailable):
    """The service itself has asked to be left alone for that long."""

    def __init__(self, cause: str, seconds: float) -> None:
        rest = f"{seconds / 60:.0f} minutes" if seconds >= 120 else f"{seconds:.0f} seconds"
        super().__init__(f"{cause} It asks for a rest of {rest}.")
        self.seconds = min(seconds, MAX_BAR)


class Reply(NamedTuple):
    service: str
    status: int
    headers: Mapping[str, str]
    content: bytes

    def check(self, expected: str) -> None:
        """Refuses an error, and the web page that a service shows while it is down."""
        if is_passing(self.status):
            raise Unavailable(self.summary())
        if self.status != HTTPStatus.OK:
            raise Refusal(self.summary())
        if failures.WEB_PAGE.match(self.content):
            raise Unavailable(str(self.is_not(expected)))

    def summary(self) -> str:
        return failures.answered(self.service, self.status, self.content)

    def is_not(self, expected: str) -> Refusal:
        return Refusal(failures.unreadable(self.service, expected, self.content))


@contextmanager
def single_attempt(seconds: float) -> Iterator[None]:
    """Inside it nothing is tried again or waited for, and a reply has only so long to arrive."""
    token = _single_attempt_seconds.set(seconds)
    try:
        yield
    finally:
        _single_attempt_seconds.reset(token)


@contextmanager
def paced(made: deque[float], window: float) -> Iterator[None]:
    """Waits for a request's turn. `made` has the times of the last ones, as many as a window allows."""
    if len(made) == made.maxlen:
        time.sleep(max(made[0] + window - time.monotonic(), 0))
    try:
        yield
    finally:
        made.append(time.monotonic())


def allowed_seconds(usual: float) -> float:
    return min(usual, _single_attempt_seconds.get() or usual)


def pauses() -> tuple[int, ...]:
    return () if _single_attempt_seconds.get() else PAUSES


def download(
    url: str, params: Mapping[str, str] | None = None, headers: Mapping[str, str] | None = None
) -> bytes:
    reply = fetch(url, params, headers)
    reply.check("data")
    return reply.content


def fetch(
    url: str,
    params: Mapping[str, str] | None = None,
    headers: Mapping[str, str] | None = None,
    *,
    user_agent: str = USER_AGENT,
) -> Reply:
    """Network errors, 429 and 5xx are tried again. `headers` are for keys, and are kept secret."""
    for pause in (*pauses(), None):
        try:
            reply = _get(url, params, headers or {}, user_agent)
        except (OSError, urllib3.exceptions.HTTPError) as error:
            if pause is None:
                raise Unavailable(failures.unreachable(failures.service_of(url), error)) from None
            time.sleep(pause)
            continue
        # A monthly allowance that is used up does not come back by waiting.
        if not is_passing(reply.status) or b"usage-capped" in reply.content:
            break
        seconds = asked_wait(reply.headers, otherwise=pause or 0)
        if pause is not None:
            wait(reply.summary(), seconds)
        elif seconds > 0:
            raise Busy(reply.summary(), seconds)
    return reply


def is_passing(status: int) -> bool:
    """Whether the same request may do better later."""
    return status == HTTPStatus.TOO_MANY_REQUESTS or status >= HTTPStatus.INTERNAL_SERVER_ERROR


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


def wait(cause: str, seconds: float) -> None:
    if seconds > allowed_seconds(MAX_WAIT):
        raise Busy(cause, seconds)
    time.sleep(max(seconds, 0))


def _get(url: str, params: Mapping[str, str] | None, keys: Mapping[str, str], user_agent: str) -> Reply:
    service = failures.service_of(url)
    deadline = time.monotonic() + allowed_seconds(TOTAL_SECONDS)
    with requests.get(
        url,
        params,
        headers={"User-Agent": user_agent, **keys},
        timeout=(allowed_seconds(CONNECT_SECONDS), allowed_seconds(READ_SECONDS)),
        stream=True,
        allow_redirects=not keys,  # A redirect would carry a key to another host.
    ) as response:
        content = bytearray()
        # Whatever has arrived, so that a reply that only trickles still meets the deadline.
        while chunk := response.raw.read1(CHUNK_BYTES, decode_content=True):
            content += chunk
            if len(content) > MAX_BYTES:
                raise Refusal(f"{service} sent more than the limit of {MAX_BYTES // 1024**2} MB.")
            if time.monotonic() > deadline:
                raise TimeoutError
    if response.status_code != HTTPStatus.OK:
        # Its message is shown and mailed, and may quote the key.
        for key in keys.values():
            content = content.replace(key.removeprefix("Bearer ").encode(), b"***")
    return Reply(service, response.status_code, response.headers, bytes(content))
