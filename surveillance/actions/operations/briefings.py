"""Issuing a briefing, and mailing it to the analysts who want it."""

from collections.abc import Iterable
from pathlib import Path

from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.staticfiles import finders
from django.core.mail import EmailMessage
from django.db import transaction
from django.db.models import Max, Q
from django.db.models.functions import Coalesce
from django.template.loader import render_to_string
from django.utils import timezone

from surveillance.actions.refresh.freshness import stale_regions
from surveillance.errors import Refusal
from surveillance.models import Region, Report, Series, Site, Summary
from surveillance.models.briefings import IssuedBriefing, Subscription
from surveillance.models.site import SIMULATED_LABEL, announce_change
from surveillance.queries.briefings import is_held_back
from surveillance.queries.status import refresh_errors


def awaiting_refit(series: Iterable[Series]) -> list[Region]:
    """The regions whose results are still from before the latest upload or undo.

    One whose refit has failed is not waited for, or it would keep every other from being reported.
    """
    changed_at = Report.objects.aggregate(at=Max(Coalesce("undone_at", "stored_at")))["at"]
    if changed_at is None:
        return []
    earlier = Summary.objects.filter(series__in=series, refreshed_at__lt=changed_at)
    behind = set(earlier.values_list("series__region", flat=True))
    failed = refresh_errors()
    return [region for region in stale_regions() if region.pk in behind and region not in failed]


@transaction.atomic
def issue(briefing: IssuedBriefing, series: Iterable[Series]) -> None:
    last = IssuedBriefing.objects.filter(region=briefing.region, monday=briefing.monday).first()
    if last and last.html == briefing.html:
        raise Refusal("This very briefing has been issued already.")
    briefing.save()
    briefing.series.set(series)
    announce_change()


def readers_of(briefing: IssuedBriefing) -> list[str]:
    wishes = Subscription.objects.filter(Q(region=None) | Q(region=briefing.region))
    users = User.objects.filter(pk__in=wishes.values("user"), is_active=True, is_staff=True).exclude(email="")
    return sorted({user.email for user in users})


def _title(briefing: IssuedBriefing) -> str:
    title = str(briefing)
    same_week = IssuedBriefing.objects.filter(region=briefing.region, monday=briefing.monday)
    if same_week.filter(pk__lt=briefing.pk).exists():
        title = f"Corrected: {title}"
    if Site.is_simulated():
        title = f"{title} ({SIMULATED_LABEL})"
    return title


def mail(briefing: IssuedBriefing) -> None:
    """Once. The whole report is attached as a page that stands alone."""
    addresses = readers_of(briefing)
    if briefing.mailed_at or not (settings.SENDS_MAIL and addresses) or is_held_back(briefing):
        return
    title = _title(briefing)
    body = (
        f"{title}\n\n{briefing.text}\nThese are estimates, and not official figures, unless they say so.\n"
        f"{settings.SITE_URL}{briefing.get_absolute_url()}\n"
    )
    styles = [
        Path(str(finders.find(name))).read_text(encoding="utf-8") for name in ("site.css", "briefing.css")
    ]
    context = {"title": title, "issue": briefing, "styles": styles, "site": settings.SITE_URL}
    message = EmailMessage(
        " ".join(title.split()), body, bcc=addresses, headers={"To": "undisclosed-recipients:;"}
    )
    message.attach(
        f"briefing-{briefing.monday}.html", render_to_string("briefing/alone.html", context), "text/html"
    )
    message.send()
    IssuedBriefing.objects.filter(pk=briefing.pk).update(mailed_at=timezone.now())
