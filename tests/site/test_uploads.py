"""An analyst's work in the admin."""

from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils.encoding import force_bytes
from pytest_django.asserts import assertInHTML

from surveillance.models import OfficialRate, Region, Report, Retraction, Series, Source
from surveillance.weeks import WeekSystem
from tests import made_up

ADMIN = "/admin/surveillance/"
HEADER = "region,week_start,rate,unit\n"
TRENDS = "Category: All categories\n\nWeek,flu: (England)\n"


def upload(analyst, text, page="report/add/", **fields):
    return analyst.post(
        ADMIN + page, {"file": SimpleUploadedFile("file.csv", force_bytes(text)), **fields}, follow=True
    )


def press(analyst, preview, *buttons):
    return analyst.post(preview.request["PATH_INFO"], dict.fromkeys(buttons, "1"), follow=True)


def rates(run):
    return [float(row["rate"]) for row in run("export_rates")]


def test_the_preview_counts_changes_and_stores_nothing_until_confirmed(run, analyst):
    run.load(
        "import_reports",
        HEADER + "wales,2020-01-06,1,per_100k\nwales,2020-01-13,2,per_100k\nscotland,2020-01-13,9,per_100k",
    )
    text = HEADER + "wales,2020-01-06,1,per_100k\nwales,2020-01-13,3,per_100k\nwales,2020-01-20,4,per_100k"
    preview = upload(analyst, text)
    assert "1 new, 1 revised, 1 unchanged" in preview.text
    assert rates(run) == [9, 1, 2]
    assert "0 of 1 region refitted" in press(analyst, preview, "confirm").text
    assert rates(run) == [9, 1, 3, 4]
    assert "dealt with already" in press(analyst, preview, "confirm").text
    report = Report.objects.get(uploaded_by__username="analyst")
    assert analyst.get(f"{ADMIN}report/{report.pk}/file/").content == text.encode()
    press(analyst, preview, "undo")
    assert rates(run) == [9, 1, 2]
    assert Report.objects.get(pk=report.pk).status == "undone"


def test_undoing_a_first_report_frees_the_unit(run, analyst):
    preview = upload(analyst, HEADER + "wales,2020-01-06,1,percent")
    press(analyst, preview, "confirm")
    press(analyst, preview, "undo")
    assert Series.objects.get(region__code="wales").unit == ""


def test_a_cancelled_upload_leaves_nothing(analyst):
    press(analyst, upload(analyst, HEADER + "wales,2020-01-06,1,percent"), "cancel")
    assert not Report.objects.exists()


def test_an_older_edition_stays_behind_unless_the_analyst_overrules(run, analyst):
    run.load("import_reports", HEADER + "wales,2020-01-06,2,per_100k\nwales,2020-01-13,2,per_100k")
    for buttons, expected in ((["confirm"], [2, 2]), (["confirm", "overrule"], [1, 2])):
        preview = upload(analyst, HEADER + "wales,2020-01-06,1,per_100k")
        assert "1 stored rate would stay" in preview.text
        press(analyst, preview, *buttons)
        assert rates(run) == expected
    assert [row["rate"] for row in run("export_rates", "--as-of", "2021-01-01")] == ["2", "2"]


@pytest.mark.parametrize(
    ("rows", "warning"),
    [
        ("wales,2015-01-05,0.02,per_100k", "Check the unit"),
        ("wales,2015-03-16,60,per_100k\nwales,2015-03-23,600,per_100k", "jumps from"),
    ],
)
def test_the_preview_points_out_what_is_implausible(run, analyst, rows, warning):
    run.load("import_reports", made_up.rates_csv(made_up.illness(70), "wales"))
    assert warning in upload(analyst, HEADER + rows).text
    assert 'id="warnings"' not in upload(analyst, made_up.rates_csv(made_up.illness(70) * 1.1, "wales")).text


def test_typed_rates_correct_any_earlier_edition(run, analyst):
    run.load("import_reports", HEADER + "wales,2020-01-06,2,per_100k\nwales,2020-03-02,2,per_100k")
    typed = {"region": "wales", "unit": "per_100k", "rates": "2020-W02 3,5\n19/01/2020, 4"}
    press(analyst, analyst.post(ADMIN + "report/type/", typed, follow=True), "confirm")
    assert rates(run) == [3.5, 4, 2]
    assert OfficialRate.objects.filter(week_start="2020-01-06").count() == 2


def test_google_downloads_are_joined_on_one_scale_and_can_be_undone(run, analyst):
    def table(rows):
        return upload(analyst, TRENDS + rows, "report/table/", region="england", source="Google")

    def stored():
        return [row["flu"] for row in run("export_counts", "--region", "england")]

    first = table("2020-01-05,<1\n2020-01-12,100")
    press(analyst, first, "confirm")
    assert "must overlap" in table("2020-03-01,5\n2020-03-08,100").text
    second = table("2020-01-12,50\n2020-01-19,100")
    press(analyst, second, "confirm")
    assert stored() == ["0.5", "100", "200"]
    press(analyst, first, "undo")
    assert stored() == ["50", "100"]
    press(analyst, second, "undo")
    assert not Source.objects.exists()


@pytest.fixture
def live(run):
    england = Region.objects.get(code="england")
    first, daily = WeekSystem.ISO.start_of(england.today()) - timedelta(weeks=20), made_up.illness(7 * 20)
    run.load("import_reports", made_up.rates_csv(daily[:-7], first=first))
    run.load("import_signals", made_up.signals_csv(daily, first), "--region", "england", "--source", "web")
    run("refresh")
    return england


def public_days(client):
    return [row["date"] for row in client.get("/api/v1/regions/england/estimates").json()["estimates"]]


def test_a_held_region_shows_nothing_until_it_is_released(run, analyst, live):
    before = public_days(analyst)
    analyst.post(ADMIN + "hold/add/", {"region": live.pk, "reason": "Checking a source."})
    assert public_days(analyst) == run("export_forecasts") == []
    assert "Checking a source." in analyst.get("/regions/england/").text
    assert "held back" in analyst.get("/").text
    analyst.post(f"{ADMIN}hold/{live.hold.pk}/delete/", {"post": "yes"})
    assert public_days(analyst) == before != []


def test_a_retraction_shows_a_correction_and_keeps_the_original(run, analyst, live):
    *earlier, last = public_days(analyst)
    form = {"region": live.pk, "first_day": last, "last_day": last, "reason": "A faulty feed."}
    asked = analyst.post(ADMIN + "retraction/add/", form)
    assert "1 so far. The page will show your reason. Save again to confirm." in asked.text
    assert public_days(analyst) == [*earlier, last]
    confirmed = asked.context["adminform"].form.data
    analyst.post(ADMIN + "retraction/add/", confirmed)
    assert "retracted already" in analyst.post(ADMIN + "retraction/add/", confirmed).text
    run("refresh")
    assert public_days(analyst) == earlier
    assert "are withdrawn. A faulty feed." in analyst.get("/regions/england/").text
    assert Retraction.objects.get().estimates.filter(model="default").count() == 1
    lifting = {"action": "lift_retractions", "_selected_action": Retraction.objects.get().pk}
    analyst.post(ADMIN + "retraction/", lifting)
    assert public_days(analyst) == [*earlier, last]
    assert "were withdrawn. A faulty feed." in analyst.get("/regions/england/").text


def test_analysts_have_just_the_rights_for_their_work(analyst):
    allowed = ["report/add/", "report/type/", "threshold/add/", "postlabel/add/", "run/", "feed/"]
    assert {analyst.get(ADMIN + page).status_code for page in allowed} == {200}
    refused = [
        analyst.get("/admin/auth/user/"),
        analyst.get(ADMIN + "region/add/"),
        analyst.post(ADMIN + "feed/delphi/change/"),
    ]
    assert {response.status_code for response in refused} == {403}


def test_the_first_page_says_what_is_overdue(run, analyst):
    run.load("import_reports", HEADER + "wales,2020-01-06,1,per_100k")
    run.load("import_posts", [made_up.post(1, place="Cardiff")])
    page = analyst.get("/admin/").text
    assert "Report overdue, signal overdue, refresh overdue" in page
    assertInHTML("<td>12 Jan 2020</td><td>6 Jan 2020</td><td>never</td>", page)


def test_a_mistyped_source_name_is_pointed_out(run, analyst):
    week = "date,flu\n2020-01-06,1\n2020-01-07,2"
    run.load("import_signals", week, "--region", "england", "--source", "searches")

    def preview(source, text=week, region="england"):
        return upload(analyst, text, "report/table/", region=region, source=source).text

    assert "though &#x27;searches&#x27; has the same columns" in preview("search")
    for page in (
        preview("Searches"),
        preview("search", region="wales"),
        preview("x", week.replace("flu", "a")),
    ):
        assert "starts a new source" not in page


def test_the_preview_gives_the_new_and_revised_values(run, analyst):
    run.load("import_reports", HEADER + "wales,2020-01-06,1.5,per_100k\nwales,2020-01-13,2.5,per_100k")
    rows = "wales,2020-01-06,1.5,per_100k\nwales,2020-01-13,3.5,per_100k\nwales,2020-01-20,4.5,per_100k"
    page = upload(analyst, HEADER + rows).text
    series = "<td>Wales, flu-like illness (wales)</td>"
    new = f"<tr>{series}<td>20 Jan 2020</td><td>–</td><td>4.5</td></tr>"
    revised = f"<tr>{series}<td>13 Jan 2020</td><td>2.5</td><td>3.5</td></tr>"
    assertInHTML(f"<tbody>{new}{revised}</tbody>", page)
