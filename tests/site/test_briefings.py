"""The Monday report: what it rests on, issuing and mailing it, and printing it."""

import re
from datetime import date, timedelta

import pypdfium2
import pytest
from django.contrib.auth.models import User
from django.core import mail
from playwright.sync_api import sync_playwright

from surveillance.actions.refresh.corrections import retract
from surveillance.models import Hold, IssuedBriefing, Region, Retraction, Subscription
from surveillance.models.briefings import MAX_COMMENTARY
from tests.processes.servers import chromium
from tests.site.results import part, rows, store, text_of, weeks_to
from tests.site.test_true_sentences import OUTLOOK

MONDAY = "/briefing/2022-12-12/"
ISSUE = "/admin/surveillance/issuedbriefing/add/"
RATES = weeks_to("2022-12-04", 6.0, 8.0, 9.4)


@pytest.fixture
def monday(db, time_machine):
    time_machine.move_to("2022-12-12T09:00Z")
    store("england", RATES, {"2022-12-04": 8.8, "2022-12-11": 15.0})
    store("wales", RATES, {"2022-12-04": 8.8, "2022-12-11": 10.0}, rising=0.5)


@pytest.fixture
def later(monday, time_machine):
    def bring_new_data():
        time_machine.move_to("2022-12-20T09:00Z")
        estimates = {"2022-12-04": 8.8, "2022-12-11": 17.0, "2022-12-19": 50.0}
        store("england", weeks_to("2022-12-11", 6.0, 8.0, 11.1, 30.0), estimates, limits=(1, 2, 3, 4))
        store("scotland", RATES, estimates)

    return bring_new_data


def report(client, address):
    page = client.get(address, follow=True).text
    return re.sub('<p[^>]* id="origin".*?</p>', "", page[page.index("<article") :], flags=re.DOTALL)


def issue(client, commentary="Schools close <early>.", **fields):
    return client.post(ISSUE, {"monday": "2022-12-12", "commentary": commentary, "issue": "", **fields})


def test_it_leads_with_the_largest_part_and_names_those_that_changed_level(client, monday):
    assert "United Kingdom: weekly briefing" in client.get("/briefing/").text
    assert part(client, "/briefing/", "headline").startswith(
        "Low England: Flu-like illness is low and probably rising"
    )
    assert "The level is at its baseline in Wales." in part(client, "/briefing/", "points")
    store("wales", RATES, {"2022-12-11": 20.0})
    assert "Up to medium: Wales." in part(client, "/briefing/", "changes")
    assert "Wales: weekly briefing" in client.get("/briefing/?region=wales").text


def test_a_past_monday_comes_from_the_record_and_later_data_leaves_it_alone(client, later):
    then, table = report(client, MONDAY), rows(client, "/briefing/2022-12-12.csv")
    later()
    assert "From the record" in part(client, MONDAY, "origin")
    assert (report(client, MONDAY), rows(client, "/briefing/2022-12-12.csv")) == (then, table)
    assert [(row["region"], row["estimate"], row["official"]) for row in table] == [
        ("england", "15", "9.4"),
        ("wales", "10", "9.4"),
    ]


def test_a_monday_without_a_record_is_backfilled_from_the_reports_then_out_and_says_so(client, monday):
    assert "backfilled" in part(client, "/briefing/2022-12-05/", "origin")
    row = rows(client, "/briefing/2022-12-05.csv")[0]
    assert (row["estimate"], row["kind"], row["official"], row["week_before"]) == (
        "8.8",
        "backfilled",
        "8",
        "8",
    )


def test_each_monday_has_one_address(client, monday, time_machine):
    assert client.get("/briefing/2022-12-07/?region=wales").url == "/briefing/2022-12-05/?region=wales"
    unknown = (
        "2022-12-19/",
        "0001-01-01/",
        "soon/",
        "?region=atlantis",
        "?region=%00",
        "2022-12-12/?issue=x",
    )
    assert {client.get(f"/briefing/{rest}").status_code for rest in unknown} == {404}
    time_machine.move_to("2024-01-01T09:00Z")
    assert client.get("/briefing/").url == MONDAY


def test_an_issued_briefing_is_kept_and_mailed_to_those_who_asked(monday, analyst, later, workers, settings):
    settings.SENDS_MAIL = True
    User.objects.update(email="ann@example.org")
    for _ in range(2):
        analyst.post("/admin/surveillance/subscription/add/", {"region": Region.objects.get(code="uk").pk})
    other = User.objects.create_user("bob", "bob@example.org", is_staff=True)
    Subscription.objects.create(user=other, region=Region.objects.get(code="wales"))
    assert "bob" not in analyst.get("/admin/surveillance/subscription/").text
    assert "not been issued" in analyst.post(ISSUE, {"monday": "2022-12-12", "preview": ""}).text
    with workers():
        issue(analyst)
        assert "issued already" in issue(analyst).text
    (message,) = mail.outbox
    assert (message.recipients(), Subscription.objects.count()) == (["ann@example.org"], 2)
    assert "an estimated 15.0" in message.body and "Schools close <early>." in message.body
    assert "Schools close &lt;early&gt;." in message.attachments[0].content

    assert analyst.get("/briefing/").url == MONDAY
    then = report(analyst, MONDAY)
    later()
    assert report(analyst, MONDAY) == report(analyst, f"{MONDAY}?region=uk") == then
    assert part(analyst, MONDAY, "commentary") == "Analyst’s commentary Schools close <early>."


def test_a_correction_is_a_further_issue_and_both_stay(monday, analyst):
    issue(analyst, "First.")
    issue(analyst, "Second.")
    second, first = IssuedBriefing.objects.all()
    assert "Second." in part(analyst, MONDAY, "commentary") and first.get_absolute_url() in analyst.get(
        MONDAY
    ).text.replace("&amp;", "&")
    assert "First." in part(analyst, first.get_absolute_url(), "commentary")
    assert (
        analyst.post(f"/admin/surveillance/issuedbriefing/{second.pk}/delete/", {"post": "yes"}).status_code
        == 403
    )
    for fields, cause in (({"monday": "2022-12-19"}, "has not begun"), ({"region": "fr"}, "no estimate")):
        assert cause in issue(analyst, **fields).text


def test_a_hold_hides_an_issued_briefing_and_a_retraction_flags_it(monday, analyst, time_machine):
    issue(analyst)
    wales, user = Region.objects.get(code="wales"), User.objects.get()
    hold = Hold.objects.create(region=wales, reason="Wait.", made_by=user)
    assert "held back" in part(analyst, MONDAY, "held") and "15.0" not in analyst.get(MONDAY).text
    assert analyst.get("/briefing/2022-12-12.csv").status_code == 404
    hold.delete()
    assert part(analyst, MONDAY, "correction") is None
    time_machine.move_to("2022-12-13T09:00Z")
    day = date(2022, 12, 11)
    retract(Retraction(region=wales, first_day=day, last_day=day, reason="A bad feed.", made_by=user))
    assert re.search("Wales.*A bad feed", part(analyst, MONDAY, "correction"))
    assert "has been withdrawn since" in part(analyst, f"{MONDAY}?region=wales", "warnings")


def fullest_us_site(run):
    """Every state changes level, some are late, it is a holiday, and every section has something to say."""
    last = date(2022, 12, 24)
    lines = ["region,week_start,rate,unit,indicator,age"]
    for back in range(160):
        start = last - timedelta(6 + 7 * back)
        lines.append(f"us,{start},{2 + back % 52 / 10},percent,ili,all")
        if back < 4:
            lines += [
                f"us,{start},{rate - back / 3},percent,ili,{age}" for rate, age in ((9, "0-4"), (2, "65+"))
            ]
            for virus, size in (("flu", 24), ("covid", 9), ("rsv", 4)):
                rate = size * (1.3**-back if virus == "flu" else 1.3**back)
                measures = ("percent", "positivity"), ("percent", "ed-visits"), ("per_100k", "admissions")
                lines += [f"us,{start},{rate:.2f},{unit},{virus}-{name},all" for unit, name in measures]
    run.load("import_reports", lines)
    outlook = {**OUTLOOK, "scores": {name: {"proven": True} for name in OUTLOOK["scores"]}}
    store(
        "us",
        weeks_to(str(last), 6.0, 7.0),
        {"2022-12-25": 7.1, "2023-01-01": 21.0},
        unit="percent",
        outlook=outlook,
    )
    states = list(Region.objects.filter(kind="state"))
    values = (5.0, 15.0, 25.0, 50.0, 70.0)
    for n, state in enumerate(states):
        estimates = {"2022-12-25": values[(n + 1 + n // 5 % 4) % 5], "2023-01-01": values[n % 5]}
        rates = weeks_to("2022-12-03" if n < 4 else str(last), 9.0)
        store(state.code, rates, estimates, unit="percent", rising=0.9 if n % 2 else 0.1)
    return states


def test_the_us_report_prints_on_one_a4_and_one_letter_page(run, admin_client, time_machine, settings):
    browser = chromium()
    time_machine.move_to("2023-01-02T15:00Z")
    admin_client.force_login(User.objects.get())
    states = fullest_us_site(run)
    paragraph = ("Hospitals in the Midwest report many admissions. " * 5)[: MAX_COMMENTARY // 3 - 2]
    issue(admin_client, "\n".join([paragraph] * 3), monday="2023-01-02")
    html = admin_client.get("/briefing/", follow=True).text
    assert len(re.findall(r"<title>[^<]+: [^<]+</title>", html[html.index("<main") :])) == len(states) > 50

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=browser).new_page()
        page.route("**/briefing/", lambda route: route.fulfill(body=html, content_type="text/html"))
        static = settings.STATICFILES_DIRS[0]
        page.route(
            "**/static/*", lambda route: route.fulfill(path=static / route.request.url.rpartition("/")[2])
        )
        page.goto("http://localhost/briefing/")
        printed = [page.pdf(format=paper) for paper in ("A4", "Letter")]
    for pdf in printed:
        with pypdfium2.PdfDocument(pdf) as document:
            first, *rest = (text_of(sheet.get_textpage().get_text_bounded()) for sheet in document)
        for wanted in (
            *(
                "United States: weekly briefing",
                "Key messages",
                "Analyst’s commentary",
                "Official data is late",
            ),
            *(
                "Holiday weeks",
                "This season over earlier ones",
                "Forecast (50% and 95%)",
                "Levels: United States",
            ),
            *("Outlook", "Is it flu?", "Who?", "Hospital admissions", "Emergency visits", "Changes of level"),
            "in 95 weeks of 100.",
        ):
            assert wanted in first
        assert rest[0].startswith("Flu-like illness, % of consultations Region Level")
        assert all(state.name in " ".join(rest) for state in states)


def test_a_briefing_that_is_not_issued_links_to_those_of_its_week_that_are(admin_client, monday):
    issue(admin_client, region="wales")
    assert part(admin_client, "/briefing/", "issued").endswith("Issued for this week: Wales.")
