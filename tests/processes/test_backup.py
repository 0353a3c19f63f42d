"""Backups between the two databases, and the sites that earlier releases stored."""

import gzip
import json
from pathlib import Path
from urllib.request import urlopen

import pytest

from surveillance.zstandard import zstd
from tests import made_up
from tests.processes.running import serving, wait_for
from tests.processes.sites import Site
from tests.site.test_finding_places import YORKSHIRE, collection

# Made-up sites, as each release stored them. Add to these, and never make them again.
STORED = Path(__file__).resolve().parents[1] / "stored"
EXPORTS = [
    "export_rates",
    "export_counts --region england --source web",
    "export_counts --region england --source posts",
    "export_counts --region fr",
    "export_trends --region fr",
    "export_forecasts",
]
ON_SERIES = ("officialrate", "threshold", "fit", "estimate", "summary")
# Forecasts are packed into their estimates, and compared by their export. The others are results.
GONE = ("_forecast", "_pendingchange", "_scorecard")
MOVED = {
    "surveillance_region": ("unit", "scheme"),
    "surveillance_estimate": ("made_at", "retraction_id"),
    "surveillance_summary": ("level", "level_estimated", "level_week_end"),  # Now worked out when it is read.
}
# In one process, as each takes longer to start than to answer.
ASK_ALL = """
import io, json, sys
from django.core.management import call_command
from django.test import Client

def output(command):
    call_command(*command.split(), stdout=(text := io.StringIO()))
    return text.getvalue()

asked, get = json.load(sys.stdin), Client(HTTP_HOST="localhost").get
api = {path: get(path).json()[path.partition("?")[0].rpartition("/")[2]] for path in asked["api"]}
print(json.dumps({"commands": {command: output(command) for command in asked["commands"]}, "api": api}))
"""


def ask(site, *, commands, api=()):
    asked = json.dumps({"commands": list(commands), "api": list(api)})
    return json.loads(site.run("shell", "-v0", "-c", ASK_ALL, input=asked).stdout)


def contents(site, tables):
    return {name: site.rows(f"SELECT {columns} FROM {name} ORDER BY 1") for name, columns in tables.items()}


def columns_of(site):
    names = site.rows(
        "SELECT name FROM sqlite_master WHERE type = 'table' AND name LIKE '$%' OR name = 'auth_user'"
    )
    return {
        name: site.value(f"""SELECT group_concat('"' || name || '"') FROM pragma_table_info('{name}')""")
        for (name,) in names
    }


@pytest.fixture
def first_release(tmp_path):
    (tmp_path / "fludetector.sqlite3").write_bytes(
        gzip.decompress((STORED / "0.1.0.sqlite3.gz").read_bytes())
    )
    return Site(tmp_path)


def as_now_named(tables):
    """What became of the first release's tables. Each series took the id of its region."""
    now = {name: columns for name, columns in tables.items() if not name.endswith(GONE)}
    for name in (f"surveillance_{table}" for table in ON_SERIES):
        now[name] = now[name].replace('"region_id"', '"series_id"')
    summary = now["surveillance_summary"]
    now["surveillance_summary"] = summary.replace('"basis"', '"rates_origin"').replace(
        '"talk"', '"class_curves"'
    )
    return now


def test_the_first_releases_site_opens_whole(first_release):
    site, tables = first_release, columns_of(first_release)
    for table, columns in MOVED.items():
        kept = [name for name in tables[table].split(",") if name.strip('"') not in columns]
        tables[table] = ",".join(kept)
    before = contents(site, tables)
    units = site.rows("SELECT id, unit, scheme FROM $region WHERE unit != '' ORDER BY id")
    site.run("migrate")
    after = contents(site, as_now_named(tables))
    assert [name for name in after if not set(before[name]) <= set(after[name])] == []
    assert (
        site.rows("SELECT region_id, unit, scheme FROM $series WHERE unit != '' ORDER BY id") == units != []
    )
    french_counts = ask(site, commands=EXPORTS)["commands"]["export_counts --region fr"].splitlines()[1:]
    assert [row[:13] for row in french_counts] == [f"2015-05-0{n},50" for n in range(1, 5)]

    with serving(site.home, "serve") as (address, _):
        for path in ("/", "/regions/england/", "/briefing/", "/api/v1/regions/england/scores", "/status/"):
            assert b"ngland" in urlopen(address + path).read()
    (site.home / "again").write_text(made_up.post(0, at="2015-05-01T12:00:00Z", **made_up.LEEDS))
    assert "0 stored, 1 duplicate" in site.run("import_posts", "again").stderr


def test_a_stored_backup_goes_to_postgresql_and_back_unchanged(first_release, new_site, tmp_path_factory):
    first_release.run("migrate")
    postgresql, sqlite = new_site("postgresql"), Site(tmp_path_factory.mktemp("unmigrated"))
    postgresql.run("restore", STORED / "0.2.0.backup")
    assert ask(postgresql, commands=EXPORTS) == ask(first_release, commands=EXPORTS)

    sqlite.run("restore", "-", input=postgresql.run("backup", "-", text=False).stdout, text=False)
    tables = columns_of(first_release)
    assert same_json(contents(sqlite, tables)) == same_json(contents(first_release, tables))
    (postgresql.home / "new").write_text(made_up.post(99, **made_up.LEEDS))
    assert "1 stored" in postgresql.run("import_posts", "new").stderr


@pytest.mark.parametrize("form", ["database", "backup on sqlite", "backup on postgresql"])
def test_a_site_with_published_estimates_gives_the_same_exports_and_past_replies(form, tmp_path, postgres):
    """It has a merged region, a hold, a retraction and a change of unit. Its replies were stored with it."""
    stored = json.loads(gzip.decompress((STORED / "0.2.0-published.json.gz").read_bytes()))
    site = Site(tmp_path, postgres().new_database() if "postgresql" in form else "")
    if form == "database":
        database = gzip.decompress((STORED / "0.2.0-published.sqlite3.gz").read_bytes())
        (tmp_path / "fludetector.sqlite3").write_bytes(database)
        site.run("migrate")
    else:
        site.run("restore", STORED / "0.2.0-published.backup")

    assert ask(site, **stored) == stored
    site.run("refresh", "--region", "england", "--region", "scotland")
    assert ask(site, commands=[], api=stored["api"])["api"] == stored["api"]


def same_json(tables):
    """PostgreSQL puts the keys of JSON in an order of its own."""

    def parsed(cell):
        return json.loads(cell) if isinstance(cell, str) and cell.startswith(("[", "{")) else cell

    return {name: [list(map(parsed, row)) for row in rows] for name, rows in tables.items()}


def test_a_backup_made_during_an_import_is_of_one_moment(site, new_site, archive):
    site.start("import_posts", archive.path, "--processes", 1)
    wait_for(lambda: site.value("SELECT count(*) FROM $post"), 60, pause=0.05)
    site.run("backup", "copy")
    other = new_site("sqlite" if site.url else "postgresql")
    other.run("restore", site.home / "copy")
    assert other.value("SELECT count(*) FROM $post") == other.value("SELECT sum(posts) FROM $dailycount") > 0


def test_nothing_is_overwritten_and_half_a_backup_restores_nothing(first_release, new_site):
    empty, whole = new_site("sqlite"), STORED / "0.2.0.backup"
    (empty.home / "cut").write_bytes(whole.read_bytes()[:-2000])
    # So small a file is found to be cut before its first row. This one fails after its last.
    *without_end_mark, _ = zstd.decompress(whole.read_bytes()).splitlines(keepends=True)
    (empty.home / "unended").write_bytes(zstd.compress(b"".join(without_end_mark)))
    with_regions = new_site("sqlite")
    (with_regions.home / "regions").write_text(collection(YORKSHIRE))
    with_regions.run("import_regions", "regions")
    refusals = [
        ("damaged or cut off", empty.run("restore", "cut", check=False)),
        ("damaged or cut off", empty.run("restore", "unended", check=False)),
        ("has data or accounts", first_release.run("restore", whole, check=False)),
        ("has data or accounts", with_regions.run("restore", whole, check=False)),
        ("is not a backup", empty.run("backup", "fludetector.sqlite3", check=False)),
    ]
    assert all(done.returncode == 1 and cause in done.stderr for cause, done in refusals)
    assert (empty.value("SELECT count(*) FROM $post"), empty.value("SELECT count(*) FROM $site")) == (0, 1)
    assert first_release.value("SELECT count(*) FROM $post") == 32
