"""Importing a post again brings back its text, where that was erased."""

import polars as pl
from django.db import connection
from django.db.models import F

from surveillance.models import DailyCount, Post, Run, Source


def restore_text(rows: pl.DataFrame, source: Source) -> int:
    """`rows` has day, key and text. Call it as the sole writer. Returns how many got their text back."""
    days = rows["day"].unique().to_list()
    lacking = DailyCount.objects.filter(source=source, day__in=days, with_text__lt=F("posts"))
    restored = 0
    for day in set(lacking.values_list("day", flat=True)):
        texts = dict(rows.filter(pl.col("day") == day).select("key", "text").iter_rows())
        textless = Post.objects.filter(day=day, key__in=texts, text=None)
        found = pl.DataFrame(
            list(textless.values_list("pk", "key", "location", "run")),
            dict.fromkeys(["pk", "key", "location", "run"], pl.Int64),
            orient="row",
        )
        with connection.cursor() as cursor:  # The ORM would write one long CASE.
            cursor.executemany(
                f"UPDATE {Post._meta.db_table} SET text = %s WHERE id = %s",
                [(texts[key], pk) for pk, key in found.select("pk", "key").iter_rows()],
            )
        for location, posts in found["location"].value_counts().iter_rows():
            cell = DailyCount.objects.filter(source=source, day=day, location=location)
            cell.update(with_text=F("with_text") + posts)
            # The texts may differ from those that were counted, so a cell that is whole again is recounted.
            cell.filter(with_text=F("posts")).update(last_marker=0)
        holders = Run.objects.filter(pk__in=found["run"].unique().to_list(), status=Run.Status.ERASED)
        holders.update(status=Run.Status.STORED)
        restored += len(found)
    return restored
