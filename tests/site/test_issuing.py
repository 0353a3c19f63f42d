"""A briefing that is issued on the morning of an upload."""

from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.core import mail
from django.utils import timezone

from surveillance.models import IssuedBriefing, Region, Report, Run, Subscription
from tests.site.results import part, weeks_to

ISSUE = "/admin/surveillance/issuedbriefing/add/"


def import_rates(run, last_day, *rates):
    rows = [f"{week},{rate}" for week, rate in weeks_to(last_day, *rates).items()]
    run.load("import_reports", ["date,rate", *rows], "--region", "england", "--unit", "per_100k")


def issue(analyst, commentary=""):
    return analyst.post(ISSUE, {"monday": "2022-12-19", "commentary": commentary, "issue": ""})


@pytest.fixture
def uploaded(run, time_machine):
    """Last week's rates are in the results, and this week's are stored but not yet refitted."""
    time_machine.move_to("2022-12-19T02:30Z")
    import_rates(run, "2022-12-04", *[8, 9] * 7)
    run("refresh")
    time_machine.shift(timedelta(hours=6))
    import_rates(run, "2022-12-11", 18.1)


def test_it_waits_for_the_refit_and_a_second_issue_is_mailed_as_a_correction(
    uploaded, analyst, workers, settings
):
    settings.SENDS_MAIL = True
    User.objects.update(email="analyst@example.org")
    Subscription.objects.create(user=User.objects.get())
    with workers():
        assert "not in the figures yet" in issue(analyst).text
    assert not IssuedBriefing.objects.exists()

    with workers():
        issue(analyst)
        issue(analyst, "On second thoughts.")
    first, second = mail.outbox
    assert "18.1" in first.body
    assert first.subject.startswith("Weekly briefing")
    assert second.subject == f"Corrected: {first.subject}"


def test_it_does_not_wait_for_a_refit_that_has_failed(uploaded, analyst):
    england = Region.objects.get(code="england")
    Run.objects.create(kind=Run.Kind.REFRESH, region=england, finished_at=timezone.now(), error="No memory.")
    issue(analyst)
    assert IssuedBriefing.objects.exists()


def test_after_an_undo_the_desk_asks_for_it_again_until_that_is_done(uploaded, run, analyst, workers):
    run("refresh")
    issue(analyst)
    assert "Issue it again" not in analyst.get("/admin/").text
    with workers():
        analyst.post(f"/admin/surveillance/report/{Report.objects.latest('pk').pk}/change/", {"undo": "1"})
    assert "Issue it again" in analyst.get("/admin/").text
    issue(analyst)
    assert "Issue it again" not in analyst.get("/admin/").text


def test_the_desk_says_whether_this_weeks_has_been_issued(uploaded, run, analyst, time_machine):
    def this_week():
        return part(analyst, "/admin/", "this-week")

    run("refresh")
    assert "19 December 2022 It has not been issued yet" in this_week()
    assert f'href="{ISSUE}"' in analyst.get("/admin/").text
    issue(analyst)
    assert "Issued for United Kingdom on Monday, 08:30" in this_week() and "new data" not in this_week()
    time_machine.shift(timedelta(days=3))
    import_rates(run, "2022-12-18", 20)
    assert "new data since" in this_week()
    time_machine.shift(timedelta(days=4))
    assert "26 December 2022 It has not been issued yet" in this_week()
