"""Jobs outlast a failure and a broker that is down, and the night's tidying frees what was left."""

from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.utils import timezone
from kombu.exceptions import OperationalError

from surveillance import tasks
from surveillance.actions.operations import alerts
from surveillance.actions.reports.uploads import begin_upload
from surveillance.models import Job, Report
from surveillance.readers.reports.entries import Options
from surveillance.tasks.durable import send_overdue_jobs


def test_a_failing_job_keeps_its_cause_and_rests_twice_as_long_each_time(
    db, workers, clock, monkeypatch, settings
):
    def fail():
        raise ValueError("no luck\nDETAIL: a post's text")

    settings.CELERY_TASK_EAGER_PROPAGATES = False
    monkeypatch.setattr(alerts, "tell_analysts", fail)
    with workers():
        tasks.watch.later()
    rests = []
    for _ in range(3):
        job = Job.objects.get()
        rests.append(round((job.due_at - job.tried_at).total_seconds() / settings.LEASE_SECONDS))
        clock.move_to(job.due_at + timedelta(seconds=1))
        send_overdue_jobs()
    assert rests == [1, 2, 4]
    assert Job.objects.get().error == "ValueError: no luck"


def test_a_job_that_the_broker_could_not_take_is_sent_again(db, workers, clock, monkeypatch, settings):
    def refuse(*_, **__):
        raise OperationalError

    with monkeypatch.context() as outage:
        outage.setattr(tasks.watch, "apply_async", refuse)
        with workers():
            tasks.watch.later()
    assert Job.objects.get().attempts == 0
    clock.shift(settings.LEASE_SECONDS + 1)
    send_overdue_jobs()
    assert not Job.objects.exists()


@pytest.mark.parametrize(("hours", "kept"), [(23, True), (25, False)])
def test_an_upload_that_nobody_confirms_goes_after_a_day(db, hours, kept):
    content = b"region,week_start,rate,unit\nwales,2020-01-06,1,per_100k"
    begin_upload(name="a.csv", content=content, options=Options(), user=User.objects.create_user("someone"))
    Report.objects.update(uploaded_at=timezone.now() - timedelta(hours=hours))
    tasks.tidy()
    assert Report.objects.exists() == kept
