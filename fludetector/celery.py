"""The Celery application, and the schedule that beat follows."""

import os
from contextlib import suppress
from typing import Any

from celery import Celery
from celery.schedules import crontab
from celery.signals import beat_init, setup_logging
from django.conf import settings
from kombu.exceptions import OperationalError

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "fludetector.settings")
# Django's checks load every view and the admin, which neither a worker nor beat has any use for.
os.environ.setdefault("CELERY_SKIP_CHECKS", "true")

app = Celery("fludetector", include=["surveillance.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")


def schedule(sender: Celery, **_: Any) -> None:
    for task, cron in (("fetch_all", settings.FETCH_CRON), ("refresh_all", settings.REFRESH_CRON)):
        sender.add_periodic_task(
            crontab.from_string(cron), sender.signature(f"surveillance.tasks.{task}"), name=task
        )
    # Reminders that piled up while no worker ran are worth nothing.
    every = settings.LEASE_SECONDS
    sender.add_periodic_task(
        every, sender.signature("surveillance.tasks.tend"), name="tend", expires=10 * every
    )


app.on_after_configure.connect(schedule)


@beat_init.connect
def tend_at_start(**_: Any) -> None:
    """What was missed while the machine was off should not wait for the first interval."""
    with suppress(OperationalError):
        app.send_task("surveillance.tasks.tend")


@setup_logging.connect
def keep_djangos_logging(**_: Any) -> None:
    """Celery sets up its own unless something answers this signal."""
