"""Located posts into rows and daily counts, the same way for archives and for live sources."""

from collections import Counter
from hashlib import blake2b

import numpy as np
import polars as pl

from surveillance.actions.posts.daily_counts import CellCounts, Counted, add_counts
from surveillance.actions.posts.markers import markers_in_use
from surveillance.models import Location, Post, Run, Site, Source
from surveillance.text.tokens import mask

MOMENT = pl.from_epoch(pl.col("seconds").floor().cast(pl.Int64)).dt.replace_time_zone("UTC")
TO_THE_SECOND = len("2024-01-31 12:30:00")


def keyed_hashes(names: pl.Series, source: Source) -> pl.Series:
    """Salted by source, as one post may belong to two of them."""
    keyed = blake2b(key=bytes.fromhex(Site.objects.get().hash_key), salt=b"%d" % source.pk, digest_size=8)
    digests = bytearray()
    for name in names.cast(pl.Binary).to_list():
        hasher = keyed.copy()
        hasher.update(name)
        digests += hasher.digest()
    return pl.Series(np.frombuffer(digests, "<i8"))


def local_day(time_zone: str) -> pl.Expr:
    return MOMENT.dt.convert_time_zone(time_zone).dt.date()


def count_by_language(posts: pl.DataFrame) -> list[Counted]:
    present = Location.objects.filter(pk__in=posts["location_id"].unique().to_list())
    language = pl.col("location_id").replace_strict(dict(present.values_list("pk", "region__language")))
    return [
        Counted(group, markers_in_use(str(code)))
        for (code,), group in posts.group_by(language.alias("language"))
    ]


class Prepared:
    """All that can be done for a batch before it takes the lock."""

    def __init__(self, posts: pl.DataFrame, source: Source, run: Run) -> None:
        """`posts` has identity, seconds, text, location_id and day, and two flags.

        A post that is not `listed` is only counted. One without `keeps_text` leaves just its hash.
        """
        # PostgreSQL cannot store NUL.
        texts = mask(posts["text"].str.replace_all("\0", " ", literal=True))
        posts = posts.with_columns(text=texts, key=keyed_hashes(posts["identity"], source))
        self.source = source
        self.posts = posts.unique(["day", "key"], keep="first").sort("day", "key")
        self.new_by_location: Counter[int] = Counter()  # Once it is stored.
        self._counted = count_by_language(self.posts) if len(posts) else []
        # Usually all are new. Adding them up now keeps that work out of the lock.
        self._cell_counts = self._by_cell()
        self._rows = self.posts.filter("listed").with_columns(
            day=pl.col("day").cast(pl.String),
            text=pl.when("keeps_text").then("text"),
            created_at=MOMENT.dt.replace_time_zone(None).cast(pl.String).str.slice(0, TO_THE_SECOND),
            source_id=source.pk,
            run_id=run.pk,
        )

    def _by_cell(self, chosen: pl.Expr | None = None) -> list[CellCounts]:
        return [part for counted in self._counted for part in counted.by_cell(chosen)]

    def store(self) -> int:
        """Call it as the sole writer. Returns how many posts were new."""
        cell_counts = self._cell_counts
        if len(self._rows) and (new := Post.objects.insert_new(self._rows)) is not None:
            pairs = pl.DataFrame(
                list(new.values_list("day", "key")), {"day": pl.Date, "key": pl.Int64}, orient="row"
            )
            chosen = ~pl.col("listed") | pl.struct("day", "key").is_in(pairs.to_struct().implode())
            cell_counts = self._by_cell(chosen)
        add_counts(self.source, cell_counts)
        for part in cell_counts:
            self.new_by_location[part.location] += part.posts
        return self.new_by_location.total()
