"""Levels, forecasts and scorecards, from a refresh to what is shown."""

from datetime import date, timedelta

import pytest
from django.core.management import CommandError

from surveillance.models import Estimate, Region, Scorecard, Summary, Threshold
from surveillance.queries.situations import situation_of
from surveillance.weeks import WeekSystem
from tests import made_up

DAILY = made_up.illness(7 * 420)  # From January 2015 to January 2023.
WEB = ("--region", "england", "--source", "web")


@pytest.fixture
def rates_alone(run):
    run.load("import_reports", made_up.rates_csv(DAILY))
    run("refresh", "--region", "england")


def test_without_a_signal_it_falls_back_on_history_and_says_so(client, rates_alone):
    assert "rests on past official rates alone" in client.get("/regions/england/").text
    default, history = (
        client.get(f"/api/v1/regions/england/estimates?model={name}").json()
        for name in ("default", "history")
    )
    assert default["estimates"] == history["estimates"] != []


def test_thresholds_leave_out_the_pandemic_and_follow_the_rates(run, rates_alone):
    before = Threshold.objects.get(series__region__code="england", season=2022)
    assert before.seasons_used == [2015, 2016, 2017, 2018, 2019]
    run.load("import_reports", made_up.rates_csv(3 * DAILY))
    run("refresh", "--region", "england")
    assert Threshold.objects.get(series__region__code="england", season=2022).limits == pytest.approx(
        [3 * limit for limit in before.limits], rel=1e-3
    )


def test_an_analyst_can_enter_thresholds_and_exclude_seasons(admin_client, rates_alone, workers):
    row = Threshold.objects.get(series__region__code="england", season=2022)
    with workers():
        admin_client.post(
            f"/admin/surveillance/threshold/{row.pk}/change/",
            {"epidemic": 0.1, "medium": 0.2, "high": 0.3, "very_high": 0.4},
        )
    assert situation_of(row.series).level == "very high"
    address = f"/admin/surveillance/region/{row.series.region_id}/change/"
    form = admin_client.get(address).context["adminform"].form.initial
    with workers():
        admin_client.post(
            address, form | {"excluded_seasons": "2016", "parts": [part.pk for part in form["parts"]]}
        )
    assert Threshold.objects.get(series__region__code="england", season=2021).seasons_used == [
        2015,
        2017,
        2018,
        2019,
        2020,
    ]
    assert Threshold.objects.get(series__region__code="england", season=2022).epidemic == 0.1


def test_only_what_beats_its_naive_counterpart_is_shown(client, rates_alone):
    card = Scorecard.objects.get(series__region__code="england", model="default", of="all")
    for row in (*card.scores["forecasts"], card.scores["rising"]):
        assert row["proven"] == (
            row.get("mae", row.get("brier")) < row.get("rival_mae", row.get("naive_brier"))
        )
    Summary.objects.update(situation="")  # It was made from the true scores.
    for proven in (True, False):
        for row in (*card.scores["forecasts"], card.scores["rising"]):
            row["proven"] = proven
        card.save()
        page = client.get("/regions/england/").text
        assert ("The chance that it rose" in page) == proven
        forecasts = client.get("/api/v1/regions/england/forecasts").json()["forecasts"]
        assert any(week["horizon"] > 0 for week in forecasts) == proven


def test_forecasts_are_exported_as_hubverse_quantiles(run, rates_alone):
    rows = run("export_forecasts", "--region", "england")
    assert len(rows) == 4 * 23
    for row in rows:
        ahead = date.fromisoformat(row["target_end_date"]) - date.fromisoformat(row["reference_date"])
        assert ahead == timedelta(weeks=int(row["horizon"]))
    assert [row["output_type_id"] for row in rows[:4]] == ["0.01", "0.025", "0.05", "0.1"]
    assert [float(row["value"]) for row in rows[:23]] == sorted(float(row["value"]) for row in rows[:23])


def test_published_estimates_are_scored_apart(run):
    first = WeekSystem.ISO.start_of(Region.objects.get(code="england").today()) - timedelta(weeks=30)
    run.load("import_signals", made_up.signals_csv(DAILY[: 7 * 30], first), *WEB)
    for weeks in (29, 30):
        run.load("import_reports", made_up.rates_csv(DAILY[: 7 * weeks], first=first))
        run("refresh", "--region", "england")
    cards = Scorecard.objects.filter(series__region__code="england", model="default")
    assert {card.of: card.scores["weeks"] for card in cards} == {"all": 18, "published": 1}


def test_the_default_backfill_is_the_backtest(run):
    run.load("import_reports", made_up.rates_csv(DAILY[: 7 * 60]))
    run.load("import_signals", made_up.signals_csv(DAILY[: 7 * 60]), *WEB)
    run("refresh", "--region", "england")
    sundays = Estimate.objects.filter(model="default", day__iso_week_day=7).order_by("day")
    rows = run("backtest", "--region", "england")
    assert [float(row["upper95"]) for row in rows] == pytest.approx(
        [estimate.upper95 for estimate in sundays][:-1]  # The last week has no official rate.
    )


def test_a_night_estimates_only_its_new_day(run):
    lines = made_up.signals_csv(DAILY[: 7 * 30 + 3]).splitlines()
    run.load("import_reports", made_up.rates_csv(DAILY[: 7 * 30]))
    run.load("import_signals", lines[:-1], *WEB)
    run("refresh", "--region", "england")
    run.load("import_signals", [lines[0], lines[-1]], *WEB)
    run("refresh", "--region", "england")
    assert "4 estimates, 0 fits" in run.said  # Each model's, and the default's for the end of that week.


def test_a_backtest_can_use_rates_as_they_were_published(run):
    header = "region,week_start,rate,unit,published"

    def edition(week, rate, delay):
        start = made_up.MONDAY + timedelta(weeks=week)
        return f"england,{start},{rate},per_100k,{start + timedelta(6 + delay)}"

    run.load("import_reports", made_up.rates_csv(DAILY[:7]))
    with pytest.raises(CommandError, match="no publication dates"):
        run("backtest", "--region", "england", "--as-published")
    run.load(
        "import_reports",
        [
            header,
            *(edition(week, 10, 4) for week in range(20)),
            *(edition(week, 50, 200) for week in range(20)),
        ],
    )
    then, now = (
        run("backtest", "--region", "england", *option)[-1] for option in (["--as-published"], ["--lag", "1"])
    )
    assert (float(then["estimate"]), float(now["estimate"]), then["official"]) == (
        pytest.approx(10, rel=0.01),
        pytest.approx(50, rel=0.01),
        "50",
    )
