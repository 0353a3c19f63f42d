"""What the smaller commands write, and how any command refuses."""

import errno

import pytest
from django.core.management import CommandError
from django.db import connection

from surveillance.actions.posts import importing
from surveillance.models import OfficialRate, Run, Source
from surveillance.readers import parsed
from tests import made_up
from tests.made_up import LEEDS, post
from tests.site.collecting import add

WEB = ("--region", "england", "--source", "web")
DAYS = ["date,flu", "2020-01-06,1", "2020-01-07,2"]
SUNDAYS = ["date,flu", "2020-01-05,1", "2020-01-12,2"]


def test_evaluate_gives_the_papers_three_tests_and_their_periods(run):
    daily = made_up.illness(7 * 20)
    run.load("import_reports", made_up.rates_csv(daily))
    with pytest.raises(CommandError, match="no source that can be tested"):
        run("evaluate", "--region", "england")
    run.load("import_signals", made_up.signals_csv(daily), *WEB)
    rows = run("evaluate", "--region", "england")
    assert [(row["test"], row["from"], row["to"]) for row in rows] == [
        ("last 3 weeks", "2015-05-04", "2015-05-24"),
        ("first 3 weeks", "2015-01-05", "2015-01-25"),
        ("10 folds", "2015-01-05", "2015-05-24"),
    ]
    assert float(rows[-1]["mae"]) < daily.std() / 4


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["import_reports", "/nowhere/rates.csv"], "/nowhere/rates.csv: No such file"),
        (["evaluate", "--region", "North England"], "North England has no official rates"),
        (["export_counts", "--region", "de-by"], r"Bayern \(de-by\) has no data yet"),
        (["export_counts", "--region", "Georgia"], "could be (ge or us-ga|us-ga or ge)"),
        (["export_rates", "--as-of", "31/01/2024"], "not a date like 2024-01-31"),
        (["backtest", "--region", "uk", "--from", "2020-01-02", "--to", "2020-01-01"], "after --to"),
        (["import_posts", "-", "--column", "text=a", "--column", "text=b"], "two headings for text"),
        (["undo_import", "7"], "There is no import 7"),
        (["collect"], "No live source is switched on"),
    ],
)
def test_a_mistake_is_named(run, arguments, cause):
    with pytest.raises(CommandError, match=cause):
        run(*arguments)


def test_a_report_is_read_before_other_writers_have_to_wait(run, monkeypatch):
    depths = []
    parse = parsed.parse_report

    def watched(*arguments):
        depths.append(len(connection.atomic_blocks))
        return parse(*arguments)

    monkeypatch.setattr(parsed, "parse_report", watched)
    run.load("import_reports", "region,week_start,rate,unit\nwales,2020-01-06,1,per_100k")
    assert depths == [len(connection.atomic_blocks)]
    assert OfficialRate.objects.get().rate == 1


@pytest.mark.parametrize(
    ("stored", "given", "cause"),
    [
        (DAYS, SUNDAYS, "is daily, but this table is weekly"),
        (SUNDAYS, ["date,flu", "2020-01-20,1"], "start on Sunday, but these start on Monday"),
        (DAYS, ["date,flu,total", "2020-01-08,1,9"], "has no totals, but this table has"),
        (["date,flu,total", "2020-01-06,1,9", "2020-01-07,1,9"], DAYS, "has totals, but this table has none"),
        (DAYS, ["date,flu", "2199-01-01,1"], "in the future"),
    ],
)
def test_a_table_that_does_not_fit_its_source_changes_nothing(run, stored, given, cause):
    run.load("import_signals", stored, *WEB)
    before = run("export_counts", "--region", "england")
    with pytest.raises(CommandError, match=cause):
        run.load("import_signals", given, *WEB)
    assert run("export_counts", "--region", "england") == before


@pytest.mark.parametrize(
    ("service", "command", "content"),
    [("bluesky", "import_posts", [post(1)]), ("wikipedia", "import_signals", DAYS)],
)
def test_no_file_goes_into_a_live_source(run, service, command, content):
    source = add(service, "us").source
    with pytest.raises(CommandError, match="is a live one"):
        run.load(command, content, "--region", "us", "--source", source.name)


def test_an_import_that_fails_says_why_and_frees_its_sources_name(run, monkeypatch):
    def fail(*_):
        raise OSError(errno.EIO, "The disk has failed")

    monkeypatch.setattr(importing, "read_part", fail)
    with pytest.raises(CommandError, match="The disk has failed"):
        run.load("import_posts", [post(1, **LEEDS)])
    assert "The disk has failed" in Run.objects.get().error
    assert not Source.objects.exists()


def test_undo_import_lists_the_imports(run):
    run("import_posts", run.file([post(1)], "a.jsonl"), "--region", "wales")
    (row,) = run("undo_import")
    assert list(row.values())[1:5] == ["a.jsonl", "posts", "wales", "stored"]
