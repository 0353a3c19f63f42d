"""Tells analysts of each concern once. Those that arise together share one e-mail."""

from django.conf import settings
from django.contrib.auth.models import User
from django.core.mail import send_mail
from django.utils import timezone
from django.utils.text import Truncator

from surveillance.actions.operations.groups import ANALYSTS
from surveillance.models import Alert, Site
from surveillance.models.jobs import lease
from surveillance.models.site import SIMULATED_LABEL
from surveillance.queries.concerns import concerns

HEADLINE_LENGTH = 120


def tell_analysts() -> None:
    with lease("alerts") as held:
        if not held:
            return
        current = {concern.key: concern for concern in concerns()}
        Alert.objects.exclude(key__in=current).delete()
        Alert.objects.bulk_create(
            (Alert(key=key, message=concern.message) for key, concern in current.items()),
            update_conflicts=True,
            unique_fields=["key"],
            update_fields=["message"],
        )
        unsent = Alert.objects.filter(sent_at=None).order_by("pk")
        due = [alert for alert in unsent if timezone.now() - alert.raised_at >= current[alert.key].patience]
        if due and settings.SENDS_MAIL and (addresses := recipients()):
            _send([current[alert.key].message for alert in due], addresses)
            Alert.objects.filter(pk__in=[alert.pk for alert in due]).update(sent_at=timezone.now())


def recipients() -> list[str]:
    """The analysts' or, while there are none, the administrators'."""
    users = User.objects.filter(is_active=True).exclude(email="")
    chosen = users.filter(groups__name=ANALYSTS) or users.filter(is_superuser=True)
    return sorted({user.email for user in chosen})


def _send(messages: list[str], addresses: list[str]) -> None:
    name = f"Flu Detector ({SIMULATED_LABEL})" if Site.is_simulated() else "Flu Detector"
    more = f" (and {len(messages) - 1} more)" if len(messages) > 1 else ""
    body = "".join(f"- {message}\n" for message in messages)
    body += (
        f"\nEach is sent once. Those still open are under Alerts in the admin: {settings.SITE_URL}/admin/\n"
    )
    first_sentence = messages[0].partition(". ")[0]
    headline = Truncator(" ".join(first_sentence.split())).chars(HEADLINE_LENGTH)
    send_mail(subject=f"{name}: {headline}{more}", message=body, from_email=None, recipient_list=addresses)
