from collections.abc import Sequence
from typing import Any

from django.db import connection
from psycopg2.extras import execute_values


def insert_rows(table: str, columns: Sequence[str], rows: Sequence[Sequence[Any]], *, key: int = 0) -> None:
    """Values as the database takes them, without the ORM.

    A row replaces one with the same first `key` columns.
    """
    quote = connection.ops.quote_name
    start = f"INSERT INTO {quote(table)} ({', '.join(map(quote, columns))}) VALUES"
    updates = ", ".join(f"{name} = excluded.{name}" for name in map(quote, columns[key:]))
    end = f"ON CONFLICT ({', '.join(map(quote, columns[:key]))}) DO UPDATE SET {updates}" if key else ""
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            execute_values(cursor.cursor, f"{start} %s {end}", rows, page_size=2000)
        else:
            cursor.executemany(f"{start} ({', '.join(['%s'] * len(columns))}) {end}", rows)
