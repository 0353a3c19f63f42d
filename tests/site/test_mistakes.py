"""Ordinary mistakes and orders of work, after which the site must show just what its data says."""

import re
from datetime import timedelta
from xml.etree import ElementTree

import pytest
from django.contrib.auth.models import User

from surveillance import tasks
from surveillance.actions.classifiers.retraining import adopt
from surveillance.actions.posts.erasing import erase_text
from surveillance.actions.posts.markers import add_markers, set_excluded
from surveillance.actions.refresh.corrections import retract
from surveillance.actions.reports.uploads import undo
from surveillance.classify.model import shipped
from surveillance.errors import Refusal
from surveillance.models import (
    DailyCount,
    Hold,
    Job,
    Marker,
    Note,
    Post,
    PublishedEstimate,
    Region,
    Report,
    Retraction,
    Run,
    Series,
    Threshold,
    TrainedClassifier,
)
from surveillance.nowcast.catalogue import model_named
from surveillance.queries.concerns import concerns
from tests import made_up
from tests.site.histories import current_results, differences, flat, noon

WEEKS = 26
TODAY = 7 * WEEKS + 3
DAILY = made_up.illness(TODAY)
REPORTED = DAILY[: 7 * (WEEKS - 1)]
PAGE, API = "/regions/england/", "/api/v1/regions/england"


class Desk:
    """An analyst's steps, each followed by the refresh that the admin would start."""

    def __init__(self, run, client):
        self.run, self.client, self.user = run, client, User.objects.create(username="analyst")

    def refresh(self):
        self.run("refresh")

    def rates(self, daily=REPORTED, region="england", first=made_up.MONDAY):
        self.run.load("import_reports", made_up.rates_csv(daily, region, first))
        self.refresh()

    def table(self, daily=DAILY):
        self.run.load("import_signals", made_up.signals_csv(daily), "--region", "england", "--source", "web")
        self.refresh()

    def undo(self):
        undo(Report.objects.filter(status="stored").first(), user=self.user)
        self.refresh()

    def rows(self, name, region="england", **query):
        return self.client.get(f"/api/v1/regions/{region}/{name}", query).json()[name]

    def days(self, **query):
        return {row["date"] for row in self.rows("estimates", **query)}

    def results(self):
        return current_results(self.client, ["england"])


@pytest.fixture
def desk(run, client, time_machine):
    time_machine.move_to(noon(TODAY))
    return Desk(run, client)


def day(number):
    return noon(number).date()


def flu_posts(days, word="fever", place="London"):
    return [
        made_up.post(
            f"{word} {number} {n}",
            f"I am in bed with flu and {word}, day {number}" if n < DAILY[number] / 12 else "tea",
            noon(number).isoformat(),
            place=place,
        )
        for number in days
        for n in range(10)
    ]


@pytest.mark.parametrize("years_later", [1, 4])
def test_a_recent_file_for_a_region_whose_rates_ended_long_ago_leaves_no_trace(
    desk, time_machine, years_later
):
    time_machine.move_to(noon(TODAY + 364 * years_later))
    desk.rates()
    before = [desk.client.get(address).text for address in ("/", PAGE)]
    desk.rates(REPORTED[-7 * 14 :], first=day(7 * (WEEKS - 15) + 364 * years_later))
    assert PublishedEstimate.objects.exists()
    desk.undo()
    assert [desk.client.get(address).text for address in ("/", PAGE)] == before


def test_the_right_rates_after_wrong_ones_give_the_right_estimate_and_the_record_keeps_both(
    desk, time_machine
):
    desk.rates(4 * REPORTED)
    wrong = desk.rows("estimates")[-1]
    time_machine.move_to(noon(TODAY + 1))
    desk.undo()
    desk.rates()
    (right,) = desk.rows("estimates", start=wrong["date"], end=wrong["date"])
    assert right["estimate"] == pytest.approx(wrong["estimate"] / 4, rel=0.1)
    assert desk.rows("estimates", as_of=day(TODAY))[-1] == wrong
    assert desk.rows("estimates", as_of=day(TODAY + 1))[-2] == right

    time_machine.move_to(noon(TODAY + 5))
    desk.rates(DAILY)
    published = next(row for row in desk.rows("scores", model="default") if row["estimates"] == "published")
    assert published["mae"] < wrong["estimate"] / 4


def test_an_undone_file_leaves_no_trace_in_the_regions_that_learned_from_it(desk):
    desk.rates()
    before = desk.results()
    desk.rates(REPORTED, "wales", first=day(-14))
    assert differences(before, desk.results())
    desk.undo()
    assert differences(before, desk.results()) == []
    assert not PublishedEstimate.objects.filter(series__region__code="england").exclude(withdrawn_at=None)
    assert not PublishedEstimate.objects.filter(series__region__code="england-wales", withdrawn_at=None)


def test_a_level_that_rested_on_an_undone_file_is_corrected_and_does_not_fall(desk):
    desk.rates()
    limits = {"epidemic": 40, "medium": 45, "high": 50, "very_high": 55}
    Threshold.objects.create(series=Series.objects.get(region__code="england"), season=2014, **limits)
    desk.refresh()
    desk.rates(10 * REPORTED)
    desk.undo()
    titles = ElementTree.fromstring(desk.client.get("/feed.atom").content).findall("{*}entry/{*}title")
    assert [title.text for title in titles] == [
        "Correction for England: the level very high is withdrawn",
        "England: the level is baseline",
    ]
    (alert,) = [concern.message for concern in concerns() if "level" in concern.message]
    assert alert.startswith("Correction") and alert.endswith("It rested on an upload that was undone.")


def test_a_table_that_comes_after_the_rates_is_used_today(desk):
    desk.rates()
    assert "no usable web signal" in desk.client.get(PAGE).text
    desk.table()
    assert "no usable web signal" not in desk.client.get(PAGE).text
    assert desk.rows("estimates", as_of=day(TODAY))[-1] == desk.rows("estimates")[-1]


def test_a_table_of_earlier_years_takes_no_week_away(desk, time_machine):
    time_machine.move_to(noon(1000))
    desk.rates()
    before, days = desk.results(), desk.days()
    desk.table(DAILY[: 7 * 18])
    assert desk.days() > days
    assert max(desk.days()) == max(days)
    desk.undo()
    assert differences(before, desk.results()) == []


def test_one_recent_post_and_a_marker_lose_nothing(desk):
    desk.rates()

    def shown():
        return dict(flat([desk.rows("estimates"), desk.rows("scores")], ()))

    before = shown()
    desk.run.load("import_posts", [made_up.post(1, at=noon(TODAY - 2).isoformat(), **made_up.LEEDS)])
    add_markers(["gizmo"], language="en")
    desk.refresh()
    assert differences(before, shown()) == []


def test_an_excluded_marker_leaves_the_page(desk):
    desk.run.load("import_posts", flu_posts(range(TODAY)))
    desk.rates()
    stems = set(Marker.objects.values_list("stem", flat=True))
    heaviest = next(row["marker"] for row in desk.rows("markers") if row["marker"] in stems)
    set_excluded(Marker.objects.filter(stem=heaviest).values_list("pk", flat=True), excluded=True)
    desk.refresh()
    rows = desk.rows("markers")
    assert heaviest not in [row["marker"] for row in rows if row["source"] == "posts"]


def test_filtered_posts_a_day_at_a_time_give_the_counts_of_one_file(run):
    for number in range(7):
        places = ["Glasgow", "Leeds"] if number % 3 == 0 else ["Glasgow"]
        posts = [made_up.post(f"{number} {name}", at=noon(number).isoformat(), place=name) for name in places]
        run.load("import_posts", posts, "--filtered")
    assert [row["flu"] for row in run("export_counts", "--region", "england")] == list("1001001")


def test_found_markers_go_with_their_import_unless_other_posts_have_them(run):
    def found():
        return set(Marker.objects.filter(origin="found").values_list("stem", flat=True))

    run.load("import_posts", flu_posts(range(10), "zebrak"))
    first = found()
    run.load("import_posts", flu_posts(range(5, 40), "yakuk"))
    assert "zebrak" in first and {"zebrak", "yakuk"} <= found()
    for imported, left in zip(Run.objects.filter(kind="posts"), (first, set()), strict=True):
        run("undo_import", imported.pk)
        assert found() == left


def test_a_hold_hides_all_of_a_region_and_of_the_whole_that_is_computed_from_it(desk):
    desk.rates()
    alone = desk.rows("estimates")
    wales = Region.objects.get(code="wales")
    Note.objects.create(region=wales, day=day(TODAY - 5), text="A private remark.")
    Hold.objects.create(region=wales, reason="Being checked.", made_by=desk.user)
    desk.rates(REPORTED * 0 + 77.7, "wales")
    assert desk.rows("estimates") == alone
    assert set(PublishedEstimate.objects.values_list("series__region__code", flat=True)) == {"england"}
    for code in ("wales", "england-wales"):
        assert desk.rows("rates", code) == desk.rows("estimates", code) == []
        assert "Being checked." in desk.client.get(f"/regions/{code}/").text
        for address in (f"/regions/{code}/", f"/regions/{code}/embed/", "/briefing/", "/"):
            page = desk.client.get(address, follow=True).text
            assert not re.search(r"\b77\.7\b|A private remark", page)
        assert desk.client.get(f"/regions/{code}/estimates.csv").status_code == 404


def test_a_retraction_hides_every_estimate_of_its_period_and_those_to_come(desk, time_machine):
    desk.rates()
    period = {"first_day": day(TODAY - 60), "last_day": day(TODAY + 365)}
    retract(Retraction(region=Region.objects.get(code="england"), made_by=desk.user, **period))
    assert max(desk.days()) < str(period["first_day"])
    time_machine.move_to(noon(TODAY + 5))
    desk.rates(DAILY)
    assert max(desk.days()) < str(period["first_day"])
    assert desk.rows("forecasts") == desk.rows("estimates", as_of=day(TODAY + 5)) == []
    assert {row["estimates"] for row in desk.rows("scores")} == {"all", "published"}


def test_the_history_of_infection_outlasts_a_change_of_classifier(run):
    run.load("import_posts", flu_posts(range(5)))
    erase_text(list(Post.objects.values_list("pk", flat=True)))
    before = [row["posts"] for row in run("export_trends", "--region", "england")]
    retrained = {"content": shipped().to_bytes(), "version": "retrained", "posts": 10, "status": "candidate"}
    adopt(TrainedClassifier.objects.create(language="en", **retrained))
    run("refresh")
    assert [row["posts"] for row in run("export_trends", "--region", "england")] == before != []


def test_the_night_leaves_recounting_to_the_bulk_queue(run):
    run.load("import_posts", flu_posts(range(2)))
    add_markers(["gizmo"], language="en")
    counted = list(DailyCount.objects.values_list("last_marker"))
    tasks.refresh("england")
    tasks.tidy()
    assert list(DailyCount.objects.values_list("last_marker")) == counted
    assert (Job.objects.get().task, tasks.recount.queue_name) == (tasks.recount.name, "bulk")


def test_a_backfilled_week_uses_the_edition_that_stood_at_the_time(desk):
    def editions(scale, delay):
        for week, rate in enumerate(made_up.editions(REPORTED).values[:20]):
            yield f"england,{day(7 * week)},{scale * rate},per_100k,{day(7 * week + 6) + timedelta(delay)}"

    header = "region,week_start,rate,unit,published"
    desk.run.load("import_reports", [header, *editions(1, delay=4)])
    desk.refresh()
    before = desk.rows("estimates", end=day(7 * 19))
    revision = f"england,{day(7 * 15)},500,per_100k,{day(TODAY)}"
    desk.run.load("import_reports", [header, revision])
    desk.refresh()
    assert desk.rows("estimates", end=day(7 * 19)) == before != []


def test_an_unknown_model_is_an_error():
    with pytest.raises(Refusal, match="There is no model 'best'"):
        model_named("best")
