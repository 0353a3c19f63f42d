"""The CPU seconds of every page, API route, task and command, on one site."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

from benchmarks.made_up_files import Rates, count_table, report
from benchmarks.measuring import cpu_seconds
from benchmarks.sites import empty_site, write
from tests import made_up
from tests.processes.sites import Site

Times = Iterator[tuple[str, float]]
OF_ALL_REGIONS = ("estimates", "forecasts", "quantiles", "rates")
OF_WYOMING = """(SELECT surveillance_series.id FROM surveillance_series
    JOIN surveillance_region ON surveillance_region.id = region_id WHERE code = 'us-wy')"""


def probe(site: Site) -> dict:
    """With a broker that keeps nothing, as no worker runs."""
    env = site.env | {"PYTHONPATH": str(Path(__file__).parents[1]), "CELERY_BROKER_URL": "memory://"}
    script = "from benchmarks import probe; probe.main()"
    return json.loads(site.run("shell", "--verbosity=0", "--command", script, env=env).stdout)


def time_pages_and_tasks(site: Site) -> Times:
    """Pages of a kind are given by their slowest."""
    found = probe(site)
    pages, routes = found["page"], found["api"]
    for path in ("/", "/briefing/", "/compare/"):
        yield f"`{path}`", pages.pop(path)
    yield "A region's page, chart or download", _slowest(pages, "/regions/")
    yield "Any other public page", max(pages.values())
    yield "`/` after a later change, with its maps drawn already", found["changed"]
    yield "`/` again, from the cache", found["cached"]
    yield "An API route of one region", _slowest(routes, "/api/v1/regions/")
    yield "`/api/v1/regions`", _slowest(routes, "/api/v1/regions")
    for table in OF_ALL_REGIONS:
        yield f"`/api/v1/{table}`, of all regions", _slowest(routes, f"/api/v1/{table}")
    yield "Any other API route", max(routes.values())
    yield "An admin page", max(found["admin"].values())
    for name, seconds in found["task"].items():
        yield f"The task `{name}`", seconds


def _slowest(seconds: dict[str, float], beginning: str) -> float:
    """Of the addresses that begin so. They are taken out."""
    return max(seconds.pop(path) for path in list(seconds) if path.startswith(beginning))


def time_shared_fits(site: Site) -> Times:
    """As after an upgrade. It comes first, since the other commands use the fits that it stores."""
    with closing(sqlite3.connect(site.home / "fludetector.sqlite3")) as database, database:
        database.execute("DELETE FROM surveillance_storedfit")
        database.execute("UPDATE surveillance_summary SET fingerprint = ''")
        database.execute(
            f"UPDATE surveillance_estimate SET fingerprint = NULL WHERE series_id IN {OF_WYOMING}"
        )
    yield "`refresh --region us-wy`, learning all shared fits", cpu_seconds(site, "refresh", "--region=us-wy")


def time_commands(site: Site, new_region: str, new_word: str) -> Times:
    """The site must have neither, or importing them would be a repeat that changes nothing."""
    rates = Rates(new_region, years=1)
    write(site, "rates", report([rates]))
    write(site, "table", count_table(rates, terms=8, years=1))
    write(site, "post", made_up.post(new_region))
    write(site, "word", new_word)
    last_month = datetime.now(UTC).date() - timedelta(30)
    commands = [
        "migrate",
        "locate",
        "classify post",
        "export_rates",
        "export_counts --region england --source posts",
        "export_trends --region england",
        "export_forecasts",
        "export_forecasts --hub flusight",
        "compare_trends --region england",
        "evaluate --region england",
        "backtest --region england",
        f"replay --region us --on {last_month}",
        "import_reports rates",
        f"import_signals table --region {new_region} --source web",
        f"import_posts post --region {new_region}",
        "undo_import",
        "import_markers word",
        "backup copy",
    ]
    for command in commands:
        name = command.replace(str(last_month), "DATE").replace(f"--region {new_region}", "--region CODE")
        yield f"`{name}`", cpu_seconds(site, *command.split(), input="Leeds")
    with empty_site() as other:
        yield "`restore copy`", cpu_seconds(other, "restore", site.home / "copy")
