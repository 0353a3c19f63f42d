"""How an alert reads in an inbox."""

from django.contrib.auth.models import User
from django.core import mail

from surveillance.actions.operations import alerts
from surveillance.queries.concerns import Concern


def test_the_subject_is_the_first_sentence_and_the_body_has_the_rest(db, settings, monkeypatch):
    settings.SENDS_MAIL = True
    User.objects.create_superuser("admin", "admin@example.org")
    message = "England: the level has risen from low to medium. It is an estimated 20.0 per 100,000 people."
    monkeypatch.setattr(alerts, "concerns", lambda: [Concern("level 1", message)])
    alerts.tell_analysts()
    (sent,) = mail.outbox
    assert sent.subject == "Flu Detector: England: the level has risen from low to medium"
    assert message in sent.body
