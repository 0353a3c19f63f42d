"""The whole site as one file, which either database can load.

The file is zstd-compressed JSON Lines: a heading with the migrations, blocks of rows, and an end mark.
"""

import base64
import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import product
from typing import IO, Any

import orjson
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.backends.base.introspection import FieldInfo
from django.db.migrations.executor import MigrationExecutor

from surveillance.errors import Refusal
from surveillance.models.bulk import insert_rows
from surveillance.queries.schema import is_migrated
from surveillance.zstandard import zstd

FORMAT = "Flu Detector backup 1"
# Sign-ins and locks mean nothing on another site.
LEFT_OUT = ("django_session", "axes_", "surveillance_lease")
# Whatever a person or a command puts into a site leaves a row in one of these.
SIGNS_OF_USE = {"auth_user", "surveillance_run", "surveillance_labelfile", "surveillance_outline"}
BLOCK_ROWS = 2000
NOT_A_BACKUP = "This is not a backup, or it is damaged or cut off. Nothing was restored."

ShowProgress = Callable[[str], None]


def _tables() -> list[str]:
    return sorted(connection.introspection.django_table_names(only_existing=True))


@contextmanager
def _snapshot() -> Iterator[None]:
    """Every query inside sees one moment, and holds up no writer."""
    if connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED")  # atomic() would take the write lock.
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _plain(value: Any) -> str:
    """In the forms that SQLite stores, which PostgreSQL reads too. Both connections work in UTC."""
    if isinstance(value, bytes | memoryview):
        return base64.b64encode(value).decode()
    return str(value.replace(tzinfo=None) if isinstance(value, datetime) else value)


def write_backup(file: IO[bytes], progress: ShowProgress) -> int:
    """Returns the number of rows."""
    total = 0
    with _snapshot(), zstd.open(file, "wb", options={zstd.CompressionParameter.checksum_flag: 1}) as out:

        def write(record: object) -> None:
            out.write(
                orjson.dumps(record, _plain, orjson.OPT_APPEND_NEWLINE | orjson.OPT_PASSTHROUGH_DATETIME)
            )

        if not is_migrated():
            raise Refusal(
                "The database is not of this release. To have a backup from before an upgrade, "
                "make it with the earlier release. Otherwise run `fludetector migrate` first."
            )
        write({"format": FORMAT, "migrations": MigrationExecutor(connection).loader.graph.leaf_nodes()})
        for table in (table for table in _tables() if not table.startswith(LEFT_OUT)):
            for block in _blocks(table):
                write(block)
                total += len(block["rows"])
                progress(f"{total:,} rows written")
        write({"end": total})
    return total


def _selected(column: FieldInfo) -> str:
    """Dates come as text, or millions would be parsed only to be written out again."""
    name = connection.ops.quote_name(column.name)
    kind = connection.introspection.get_field_type(column.type_code, column)  # type: ignore[arg-type]
    return f"CAST({name} AS text)" if kind == "DateField" else name


def _blocks(table: str) -> Iterator[dict[str, Any]]:
    with connection.cursor() as cursor:
        description = connection.introspection.get_table_description(cursor, table)
    columns = [column.name for column in description]
    with connection.chunked_cursor() as cursor:
        cursor.execute(
            f"SELECT {', '.join(map(_selected, description))} FROM {connection.ops.quote_name(table)}"
        )
        # A row with a file in it may be 50 MB.
        while rows := cursor.fetchmany(1 if "content" in columns else BLOCK_ROWS):
            binary = [n for n, value in enumerate(rows[0]) if isinstance(value, bytes | memoryview)]
            yield {"table": table, "columns": columns, "binary": binary, "rows": rows}


def _records(file: IO[bytes]) -> Iterator[Any]:
    try:
        yield from map(orjson.loads, io.BufferedReader(zstd.open(file), 1024**2))
    except (zstd.ZstdError, EOFError, orjson.JSONDecodeError):
        raise Refusal(NOT_A_BACKUP) from None


def _heading(records: Iterator[Any]) -> dict[str, Any]:
    heading = next(records, None)
    if not (isinstance(heading, dict) and heading.get("format") == FORMAT):
        raise Refusal(NOT_A_BACKUP)
    return heading


def is_backup(file: IO[bytes]) -> bool:
    try:
        return bool(_heading(_records(file)))
    except Refusal:
        return False


def restore(file: IO[bytes], progress: ShowProgress) -> int:
    """A backup from an earlier release is loaded into that release's tables, which are then migrated."""
    records = _records(file)
    heading = _heading(records)
    targets = [(app, name) for app, name in heading["migrations"]]
    if not set(targets) <= set(MigrationExecutor(connection).loader.graph.nodes):
        raise Refusal("This backup is from a later release. Upgrade first.")
    _drop_empty_site()
    try:
        models = MigrationExecutor(connection).migrate(targets).apps.get_models(include_auto_created=True)
        with transaction.atomic():
            total = _load(records, [model._meta.db_table for model in models], progress)
            with connection.cursor() as cursor:
                for statement in connection.ops.sequence_reset_sql(no_style(), models):
                    cursor.execute(statement)
    finally:
        call_command("migrate", verbosity=0)
    return total


def _drop_empty_site() -> None:
    tables = _tables()
    quote = connection.ops.quote_name
    with connection.cursor() as cursor:
        for table in SIGNS_OF_USE.intersection(tables):
            cursor.execute(f"SELECT 1 FROM {table} LIMIT 1")
            if cursor.fetchone():
                raise Refusal(
                    "This site has data or accounts. Restore into a new database or FLUDETECTOR_HOME."
                )
    with connection.schema_editor() as editor:
        for table in [*tables, "django_migrations"] if tables else []:
            editor.execute(editor.sql_delete_table % {"table": quote(table)})


def _load(records: Iterator[Any], tables: list[str], progress: ShowProgress) -> int:
    connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), tables))
    total = 0
    complete = False
    for block in records:
        complete = block.get("end") == total
        if "rows" in block:
            for row, column in product(block["rows"], block["binary"]):
                row[column] = base64.b64decode(row[column])
            insert_rows(block["table"], block["columns"], block["rows"])
            total += len(block["rows"])
            progress(f"{total:,} rows restored")
    if not complete:
        raise Refusal(NOT_A_BACKUP)
    return total
