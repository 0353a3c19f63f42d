"""Makes a site on SQLite several times its size, by copying its regions with their rates and results."""

import sqlite3
from contextlib import closing

from tests.processes.sites import Site

# Each copy's regions and series get ids this far above the last copy's.
ID_STEP = 100_000
OF_SERIES = (
    "officialrate",
    "estimate",
    "scorecard",
    "summary",
    "threshold",
    "publishedestimate",
    "statement",
    "levelchange",
)
IN_USE = f"(SELECT region_id FROM surveillance_series WHERE id < {ID_STEP})"


def multiply(site: Site, times: int) -> None:
    with closing(sqlite3.connect(site.home / "fludetector.sqlite3")) as database, database:
        for number in range(1, times):
            shift = number * ID_STEP
            renamed = {"id": f"id + {shift}", "code": f"code || '-{number}'", "name": f"name || ' {number}'"}
            _copy(database, "region", f"id IN {IN_USE}", {**renamed, "aliases": "''"})
            ends = {name: f"{name} + {shift}" for name in ("from_region_id", "to_region_id")}
            _copy(database, "region_parts", " AND ".join(f"{name} IN {IN_USE}" for name in ends), ends)
            moved = {name: f"{name} + {shift}" for name in ("id", "region_id")}
            _copy(database, "series", f"id < {ID_STEP}", moved)
            for table in OF_SERIES:
                _copy(database, table, f"series_id < {ID_STEP}", {"series_id": f"series_id + {shift}"})


def _copy(database: sqlite3.Connection, table: str, condition: str, changed: dict[str, str]) -> None:
    """`changed` has the SQL for the columns that differ in the copy. Any other id is a new one."""
    table = f"surveillance_{table}"
    names = [name for (name,) in database.execute(f"SELECT name FROM pragma_table_info('{table}')")]
    values = {f'"{name}"': changed.get(name, "NULL" if name == "id" else f'"{name}"') for name in names}
    database.execute(
        f"INSERT INTO {table} ({', '.join(values)}) "
        f"SELECT {', '.join(values.values())} FROM {table} WHERE {condition}"
    )
