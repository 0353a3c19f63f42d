"""One absurd number or stray character costs no page, and no figure passes what its unit allows."""

import math
from datetime import date
from xml.etree import ElementTree

import pytest
from django.core.management import CommandError

from surveillance.models import Estimate, Note, Region, SignalRow
from surveillance.nowcast.catalogue import MODELS
from tests import made_up

NUMBERS = ("lower95", "lower50", "upper50", "upper95")
WEB = ("--region", "england", "--source", "web")


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("2020-01-07,1e308,9", "Line 3, column 'flu': '1e308' is too large for a count. The limit is 1e.15"),
        ("2020-01-07,-1.1e15,9", "Line 3, column 'flu': '-1.1e15' is too large"),
        ("2020-01-07,4,1.1e15", "Line 3, column 'total': '1.1e15' is too large"),
        ("2020-01-07,4,1e-308", "Line 3 has a total of 1e-308, which is too small"),
    ],
)
def test_a_count_past_the_limit_is_refused(run, rows, cause):
    with pytest.raises(CommandError, match=cause):
        run.load("import_signals", ["date,flu,total", "2020-01-06,4,0", rows], *WEB)
    assert not SignalRow.objects.exists()


def test_a_download_is_not_rescaled_past_the_limit(run):
    run.load("import_signals", "Day,flu: (England)\n2020-01-06,50\n2020-01-07,100", *WEB)
    with pytest.raises(CommandError, match=r"multiplied by 1e\+302"):
        run.load("import_signals", "Day,flu: (England)\n2020-01-07,1e-300\n2020-01-08,100", *WEB)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(
    ("count", "total", "rate"), [("9.9e14", "1000", "9"), ("9.9e14", "1.1e-15", "9"), ("9", "1000", "1e-308")]
)
def test_a_number_just_within_the_limits_gives_no_impossible_estimate(run, count, total, rate):
    daily = made_up.illness(7 * 20)
    header, *rows = made_up.signals_csv(daily).splitlines()
    lines = [f"{header},total", *(f"{row},1000" for row in rows)]
    day, _, *others, _ = lines[-10].split(",")
    lines[-10] = ",".join([day, count, *others, total])
    rates = made_up.rates_csv(daily).splitlines()
    region, week, _, unit = rates[-3].split(",")
    rates[-3] = ",".join([region, week, rate, unit])
    run.load("import_reports", rates)
    run.load("import_signals", lines, *WEB)
    run("refresh", "--region", "england")
    for model in MODELS:
        stored = Estimate.objects.filter(model=model).values_list("value", *NUMBERS)
        tested = run("backtest", "--region", "england", "--model", model)
        assert stored and tested
        figures = [number for row in stored for number in row if number is not None]
        figures += [float(row[name]) for row in tested for name in ("estimate", *NUMBERS) if row[name]]
        assert [number for number in figures if math.isnan(number) or not 0 <= number <= 100_000] == []


def test_control_characters_are_not_stored_in_what_is_published(client, db):
    Region.objects.filter(code="england").update(name="Eng\x0bland\x00")
    england = Region.objects.named("england")
    Note.objects.create(region=england, day=date(2024, 1, 1), text="New\x1b\ufffeYear")
    assert (england.name, Note.objects.get().text) == ("Eng land ", "New  Year")
    feed = ElementTree.fromstring(client.get("/regions/england/feed.atom").content)
    assert "Eng land" in feed.find("{*}title").text
