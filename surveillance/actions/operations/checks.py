"""Tries each outside service with a small request, and reads its reply as usual. Nothing is stored."""

import smtplib
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from django.conf import settings
from django.core import mail

from surveillance.actions import collecting
from surveillance.actions.operations.alerts import recipients
from surveillance.actions.reports.feeds import sample_feed
from surveillance.errors import Refusal, describe
from surveillance.models import Collector, Feed
from surveillance.sources import failures, http

MAIL = "mail"
FIRST_FAILURE_CODE = 400  # In SMTP.


class Check(NamedTuple):
    name: str
    attempt: Callable[[], str]  # Says what it found, or raises.


class Verdict(NamedTuple):
    works: bool
    seconds: float
    detail: str


def configured_checks(*, also_switched_off: bool, timeout: float, mail_to: str) -> Iterator[Check]:
    for feed in Feed.objects.order_by("name"):
        if feed.enabled or also_switched_off:
            yield Check(feed.name, partial(sample_feed, feed))
    for collector in Collector.objects.select_related("region", "source").order_by("pk"):
        if collector.enabled or also_switched_off:
            yield Check(collector.source.name, partial(collecting.sample, collector))
    if settings.SENDS_MAIL:
        yield Check(MAIL, partial(_try_mail, timeout, mail_to))


def carry_out(check: Check, timeout: float) -> Verdict:
    started = time.monotonic()
    try:
        with http.single_attempt(timeout):
            detail = check.attempt()
    except Exception as error:  # Whatever a changed reply does to a reader, the other checks go on.
        return Verdict(works=False, seconds=time.monotonic() - started, detail=describe(error))
    return Verdict(works=True, seconds=time.monotonic() - started, detail=detail)


def _try_mail(timeout: float, mail_to: str) -> str:
    server = f"{settings.EMAIL_HOST}:{settings.EMAIL_PORT}"
    addresses = [mail_to] if mail_to else recipients()
    try:
        with mail.get_connection(timeout=timeout) as connection:
            if mail_to:
                mail.send_mail(
                    subject="Flu Detector: a test",
                    message="Alerts from this site can reach you.\n",
                    from_email=None,
                    recipient_list=addresses,
                    connection=connection,
                )
                return f"{server} took a test message for {mail_to}."
            if smtp := getattr(connection, "connection", None):
                _offer_envelope(smtp, addresses)
    except smtplib.SMTPRecipientsRefused as error:
        address, (code, reason) = next(iter(error.recipients.items()))
        raise Refusal(f"{server} refused {address} with {code}.{failures.quoted(reason)}") from None
    except smtplib.SMTPResponseException as error:
        reason = error.smtp_error if isinstance(error.smtp_error, bytes) else error.smtp_error.encode()
        raise Refusal(f"{server} answered {error.smtp_code}.{failures.quoted(reason)}") from None
    except smtplib.SMTPNotSupportedError as error:
        raise Refusal(f"{server} does not suit EMAIL_URL: {error}") from None
    except OSError as error:
        raise Refusal(failures.unreachable(server, error)) from None
    if not addresses:
        raise Refusal(f"{server} answers, but no analyst or administrator has an e-mail address.")
    return f"{server} would take alerts for {', '.join(addresses)}."


def _offer_envelope(smtp: smtplib.SMTP, addresses: list[str]) -> None:
    """All of sending but the message, so that a refused sender or recipient shows."""
    smtp.ehlo_or_helo_if_needed()
    code, reason = smtp.mail(settings.DEFAULT_FROM_EMAIL)
    if code >= FIRST_FAILURE_CODE:
        raise smtplib.SMTPSenderRefused(code, reason, settings.DEFAULT_FROM_EMAIL)
    for address in addresses:
        code, reason = smtp.rcpt(address)
        if code >= FIRST_FAILURE_CODE:
            raise smtplib.SMTPRecipientsRefused({address: (code, reason)})
    smtp.rset()
