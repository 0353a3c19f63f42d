from datetime import timedelta

import numpy as np
import pytest
from django.core.management import CommandError

from surveillance.actions.refresh import refreshing
from surveillance.actions.refresh.freshness import most_awaited_first, stale_regions
from surveillance.models import Estimate, PublishedEstimate, Region, Run, Scorecard, Series, Summary
from surveillance.queries.reference_rates import reference_rates
from surveillance.weeks import WeekSystem
from tests import made_up

WEB = ("--region", "england", "--source", "web")
DAILY = made_up.illness(7 * 30)


def stored(**filters):
    rows = Estimate.objects.filter(**filters).order_by("model", "day")
    return list(rows.values_list("model", "day", "value", "upper95", "kind", "pk"))


@pytest.fixture
def archive(run):
    run.load("import_reports", made_up.rates_csv(DAILY))
    run.load("import_signals", made_up.signals_csv(DAILY), *WEB)


@pytest.fixture
def first_monday(db):
    """The first day of 30 weeks that end in the past seven days."""
    return WeekSystem.ISO.start_of(Region.objects.get(code="england").today()) - timedelta(weeks=30)


def test_a_second_refresh_changes_nothing(run, archive):
    run("refresh")
    before = stored()
    run("refresh")
    assert stored() == before != []
    first, second = Run.objects.filter(kind="refresh", region__code="england").order_by("pk")
    assert first.counts["estimates"] > second.counts["estimates"] == 0
    assert Summary.objects.get(series__region__code="england").refreshed_at >= first.finished_at


def test_the_regions_of_an_upload_are_refreshed_before_larger_ones(run):
    for code in ("fr", "be"):
        run.load("import_reports", made_up.rates_csv(DAILY[:70], code))
    run("refresh")
    run.load("import_reports", made_up.rates_csv(DAILY[:77], "be"))
    assert [region.code for region in most_awaited_first(stale_regions())] == ["be", "fr"]
    run("refresh")
    run.load("import_reports", made_up.rates_csv(DAILY[:70], "jp"))
    assert [region.code for region in most_awaited_first(stale_regions())] == ["jp", "fr", "be"]


def test_the_backfill_is_the_backtest_and_the_mae_is_of_unseen_weeks(run, archive):
    run("refresh")
    rows = run("backtest", "--region", "england", "--model", "paper")
    sundays = Estimate.objects.filter(model="paper", kind="backfilled", day__iso_week_day=7).order_by("day")
    assert [float(row["estimate"]) for row in rows] == pytest.approx([estimate.value for estimate in sundays])
    errors = [abs(float(row["estimate"]) - float(row["official"])) for row in rows]
    score = Scorecard.objects.get(series__region__code="england", model="paper", of="all").scores
    assert (score["weeks"], score["mae"]) == (22, pytest.approx(np.mean(errors)))


def test_refreshing_in_steps_gives_what_one_refresh_gives(run):
    for days in (7 * 20 + 3, 7 * 25, 7 * 30):
        run.load("import_reports", made_up.rates_csv(DAILY[:days]))
        run.load("import_signals", made_up.signals_csv(DAILY).splitlines()[: days + 1], *WEB)
        run("refresh")
    in_steps = stored()
    Estimate.objects.all().delete()
    Summary.objects.all().delete()
    run("refresh")
    assert [row[:2] for row in in_steps] == [row[:2] for row in stored()]
    assert [row[2] for row in in_steps] == pytest.approx([row[2] for row in stored()])


def test_new_rates_redo_the_backfill_but_not_what_was_published(run, first_monday):
    run.load("import_reports", made_up.rates_csv(DAILY[:-7], first=first_monday))
    run.load("import_signals", made_up.signals_csv(DAILY, first_monday), *WEB)
    run("refresh")
    published, backfilled = (
        list(PublishedEstimate.objects.order_by("pk").values()),
        stored(kind="backfilled", model="paper"),
    )
    assert len(stored(kind="published", model="paper")) == 7
    run.load("import_reports", made_up.rates_csv(2 * DAILY, first=first_monday))
    run("refresh")
    assert list(PublishedEstimate.objects.order_by("pk").values())[: len(published)] == published
    assert stored(day=backfilled[-1][1], model="paper")[0][2] == pytest.approx(
        2 * backfilled[-1][2], rel=0.01
    )


def test_a_failed_refresh_publishes_nothing_and_is_made_good_later(run, archive, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(refreshing, "summarise", lambda *_: 1 / 0)
        with pytest.raises(CommandError, match="failed for england"):
            run("refresh", "--region", "england")
    assert not stored()
    assert "ZeroDivisionError" in Run.objects.filter(kind="refresh").get().error
    run("refresh")
    assert stored()


def test_a_refresh_that_is_overtaken_does_not_publish_older_results(run, archive, monkeypatch):
    estimate_series = refreshing.estimate_series

    def overtaken(*arguments):
        monkeypatch.undo()
        results = estimate_series(*arguments)
        run.load("import_reports", made_up.rates_csv(100 * DAILY))
        run("refresh", "--region", "england")
        return results

    monkeypatch.setattr(refreshing, "estimate_series", overtaken)
    run("refresh", "--region", "england")
    assert stored()[-1][2] > 300


def test_a_day_without_signal_has_no_flu_score(run):
    lines = made_up.signals_csv(DAILY).splitlines()
    run.load("import_reports", made_up.rates_csv(DAILY))
    run.load("import_signals", lines[:151] + lines[152:], *WEB)
    run("refresh")
    days = {(row[1] - made_up.MONDAY).days for row in stored(model="paper")}
    assert days & {149, 150, 151} == {149, 151}


def test_a_region_with_too_little_says_what_it_lacks(run, client):
    run.load("import_reports", made_up.rates_csv(DAILY[:70]))
    run.load("import_signals", made_up.signals_csv(DAILY), *WEB)
    run("refresh")
    page = client.get("/regions/england/").text
    assert "needs 12 weeks" in page
    assert "It has 10" in page
    assert client.get("/api/v1/regions/england/estimates").json()["estimates"] == []


def test_a_merged_region_takes_the_population_weighted_mean_of_one_scheme(run):
    header = "region,week_start,rate,unit,scheme"
    run.load(
        "import_reports",
        [
            header,
            "england,2020-01-06,10,per_100k,A",
            "england,2020-01-13,10,per_100k,A",
            "wales,2020-01-06,30,per_100k,A",
        ],
    )
    run.load(
        "import_reports",
        [header, "scotland,2020-01-06,9,per_100k,B", "northern-ireland,2020-01-06,9,per_100k,A"],
    )
    merged = reference_rates(Series.objects.of(Region.objects.get(code="england-wales")))
    assert not merged.borrowed
    assert merged.editions.values == pytest.approx([(10 * 56_490 + 30 * 3_107) / 59_597])
    assert reference_rates(Series.objects.of(Region.objects.get(code="uk"))).borrowed


def test_a_region_without_rates_applies_its_parts_weights_and_shows_no_mae(run, client):
    lines = [
        made_up.post(
            f"{day} {n} {place}",
            "flu" if n < DAILY[day] / 5 else "tea",
            f"{made_up.MONDAY + timedelta(day)}T12:00:00Z",
            place=place,
        )
        for day in range(140)
        for n in range(25)
        for place in ("Leeds", "Glasgow")
    ]
    run.load("import_posts", lines)
    run.load("import_reports", made_up.rates_csv(DAILY[:140], "north-england"))
    run("refresh")
    taught, own = (stored(series__region__code=code, model="paper")[-1] for code in ("north-england", "uk"))
    assert own[2] == pytest.approx(taught[2])
    page = client.get("/regions/uk/").text
    assert "learned for North England" in page
    assert "Glasgow" in page
    assert "MAE" not in page


@pytest.mark.parametrize("day", ["2009-06-01", "2015-02-02", "2020-01-06"])
def test_a_stray_post_takes_no_estimate_away(run, day):
    def estimates():
        run("refresh", "--region", "england")
        return list(Estimate.objects.filter(model="default").order_by("day").values_list("day", "value"))

    run.load("import_reports", made_up.rates_csv(made_up.illness(7 * 20)))
    before = estimates()
    run.load("import_posts", [made_up.post(1, at=f"{day}T12:00:00Z", **made_up.LEEDS)])
    assert estimates() == before != []
