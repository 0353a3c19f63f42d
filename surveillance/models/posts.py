import io
from typing import TYPE_CHECKING

from django.db import connection, models

from surveillance.models.bulk import insert_into_sqlite
from surveillance.models.regions import Location
from surveillance.models.runs import Run
from surveillance.models.sources import Source

if TYPE_CHECKING:
    import polars as pl

COLUMNS = ("day", "key", "created_at", "text", "source_id", "location_id", "run_id")


def _copy_into_postgresql(table: str, rows: "pl.DataFrame") -> int:
    columns = ", ".join(f'"{column}"' for column in COLUMNS)
    with connection.cursor() as cursor:
        cursor.execute(f"CREATE TEMP TABLE incoming AS SELECT {columns} FROM {table} WITH NO DATA")
        cursor.copy_expert("COPY incoming FROM STDIN CSV", io.StringIO(rows.write_csv(include_header=False)))
        cursor.execute(f"INSERT INTO {table} ({columns}) SELECT * FROM incoming ON CONFLICT DO NOTHING")
        inserted: int = cursor.rowcount
        cursor.execute("DROP TABLE incoming")
    return inserted


class PostManager(models.Manager["Post"]):
    def insert_new(self, rows: "pl.DataFrame") -> "models.QuerySet[Post] | None":
        """Stores the rows (with COLUMNS) not stored before. Returns those, or None if all were new.

        Call it as the sole writer. It goes around the ORM, which would take most of an import's time.
        """
        latest = self.aggregate(latest=models.Max("pk", default=0))["latest"]
        table = self.model._meta.db_table
        rows = rows.select(COLUMNS)
        if connection.vendor == "postgresql":
            inserted = _copy_into_postgresql(table, rows)
        else:
            inserted = insert_into_sqlite(table, COLUMNS, rows.rows(), "ON CONFLICT DO NOTHING")
        return None if inserted == len(rows) else self.filter(pk__gt=latest)

    def remove(self, ids: list[int]) -> None:
        """Their labels must be gone. `delete` would load every row to look for those."""
        with connection.cursor() as cursor:
            cursor.execute(
                f"DELETE FROM {self.model._meta.db_table} WHERE id IN ({', '.join(['%s'] * len(ids))})", ids
            )


class Post(models.Model):
    """A tweet or its like. It has no author and no coordinates, and handles in its text are masked."""

    day = models.DateField(help_text="The local day where it was written.")
    key = models.BigIntegerField(help_text="A keyed hash of its id.")
    created_at = models.DateTimeField()
    text = models.TextField(blank=True, null=True, help_text="None once it is deleted.")  # noqa: DJ001
    # Indexes and constraints on these would double the cost of storing a post.
    source = models.ForeignKey(Source, models.DO_NOTHING, db_index=False, db_constraint=False)
    location = models.ForeignKey(Location, models.DO_NOTHING, db_index=False, db_constraint=False)
    run = models.ForeignKey(Run, models.DO_NOTHING, db_index=False, db_constraint=False)

    objects = PostManager()

    class Meta:
        # The day comes first so that an import touches a small part of the index.
        constraints = [models.UniqueConstraint(fields=["day", "key"], name="post_once")]

    def __str__(self) -> str:
        return f"Post of {self.day}"


class LivePost(models.Model):
    """A collected post that still has its text, indexed so that its author can take it back."""

    post = models.OneToOneField(Post, models.CASCADE, primary_key=True, related_name="live")
    key = models.BigIntegerField(db_index=True)
    author = models.BigIntegerField(db_index=True, help_text="A keyed hash.")

    def __str__(self) -> str:
        return f"Live post {self.pk}"
