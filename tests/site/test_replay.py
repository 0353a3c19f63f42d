"""`replay`, and the shared fits that a refresh keeps."""

from datetime import date, timedelta

import pytest
from django.core.management import CommandError

from surveillance import tasks
from surveillance.models import Estimate, Hold, Region, StoredFit
from surveillance.models.forecasts import unpack_forecasts
from surveillance.nowcast.pooled import forecaster
from tests import made_up

HEADER = "region,week_start,rate,unit,published"
RATES = made_up.editions(made_up.illness(7 * 30)).values


def report(weeks, region="england", factor=1, delay=4):
    starts = {week: made_up.MONDAY + timedelta(weeks=week) for week in weeks}
    rows = (
        f"{region},{start},{factor * RATES[week]:.3f},per_100k,{start + timedelta(6 + delay)}"
        for week, start in starts.items()
    )
    return [HEADER, *rows]


def values(rows):
    return [float(row["value"]) for row in rows]


def test_it_gives_four_weeks_after_the_last_report_and_is_blind_to_what_came_later(run):
    run.load("import_reports", report(range(20)))
    then = run("replay", "--on", "2015-05-30")
    assert sorted({row["week_start"] for row in then}) == [
        "2015-05-25",
        "2015-06-01",
        "2015-06-08",
        "2015-06-15",
    ]
    assert len(then) == 4 * 23
    run.load("import_reports", report(range(20, 30)))
    run.load("import_reports", report(range(20), factor=2, delay=200))
    run.load("import_reports", report(range(30), region="wales", delay=200))
    assert run("replay", "--on", "2015-05-30", "--region", "england") == then


def test_it_gives_what_the_night_gave(run, time_machine):
    time_machine.move_to("2015-06-03T12:00Z")
    run.load("import_reports", report(range(20)))
    run("refresh", "--region", "england")
    night = Estimate.objects.get(series__region__code="england", model="default", day=date(2015, 6, 2))
    weeks = unpack_forecasts(night.packed_forecasts)
    assert weeks["horizon"].tolist() == [-1, 0, 1, 2, 3, 4]
    time_machine.move_to("2016-06-03T12:00Z")
    replayed = run("replay", "--on", "2015-06-03", "--region", "england")
    assert values(replayed) == pytest.approx(weeks["quantiles"][:4].ravel(), rel=1e-5)


def test_nobody_learns_from_a_held_region(run, admin_user):
    run.load("import_reports", report(range(20)))
    options = "--on", "2015-05-30", "--region", "england"
    alone = values(run("replay", *options))
    run.load("import_reports", report(range(20), region="wales"))
    assert values(run("replay", *options)) != pytest.approx(alone)
    Hold.objects.create(region=Region.objects.get(code="wales"), reason="A fault", made_by=admin_user)
    assert values(run("replay", *options)) == pytest.approx(alone)


def test_a_date_with_too_few_rates_is_refused(run):
    run.load("import_reports", report(range(20)))
    with pytest.raises(CommandError, match="It takes 12 weeks"):
        run("replay", "--on", "2015-02-01")


def test_a_refresh_stores_the_shared_fits(run):
    forecaster._FITS.clear()
    run.load("import_reports", report(range(20)))
    run("refresh", "--region", "england")
    assert [fit.day for fit in StoredFit.objects.order_by("day")] == [date(2015, 2, 19), date(2015, 4, 2)]


def test_a_site_whose_only_region_is_held_still_refreshes(run, admin_user):
    run.load("import_reports", report(range(20)))
    Hold.objects.create(region=Region.objects.get(code="england"), reason="A fault", made_by=admin_user)
    run("refresh", "--region", "england")
    assert Estimate.objects.filter(model="default").count() == 9


def test_the_night_forgets_the_shared_fits_that_no_refresh_would_load(run):
    forecaster._FITS.clear()
    run.load("import_reports", report(range(20)))
    run("refresh", "--region", "england")
    in_use = set(StoredFit.objects.values_list("day", "fingerprint"))
    StoredFit.objects.create(day=date(2015, 3, 1), fingerprint="of rates that were undone", arrays=b"")
    tasks.tidy()
    assert set(StoredFit.objects.values_list("day", "fingerprint")) == in_use != set()
