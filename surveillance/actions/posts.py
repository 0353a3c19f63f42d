"""Files of posts into stored posts and daily counts."""

from collections import Counter
from collections.abc import Callable
from hashlib import blake2b
from typing import IO

import numpy as np
import polars as pl

from surveillance.actions.markers import discover_markers, markers_in_use
from surveillance.actions.places import open_locator
from surveillance.actions.recount import recount
from surveillance.actions.tally import Tally, add_tallies, tally
from surveillance.errors import Refusal
from surveillance.models import Location, Post, Region, Run, Site, Source
from surveillance.models.runs import recorded
from surveillance.models.site import sole_writer
from surveillance.places.locator import NOWHERE, Locator
from surveillance.readers.posts import Batch, read_posts
from surveillance.text.tokens import mask

OUTCOMES = ("stored", "duplicate", "repost", "unlocated", "bad")
DEFAULT_SOURCES = {Source.Kind.SAMPLE: "posts", Source.Kind.FILTERED: "filtered-posts"}

Progress = Callable[[Run, Batch], None]


def import_posts(
    *,
    name: str,
    stream: IO[bytes],
    source_name: str = "",
    region: Region | None = None,
    filtered: bool = False,
    progress: Progress = lambda run, batch: None,
) -> Run:
    """Each batch is stored with its counts in one transaction, so an interrupted import can be run again."""
    kind = Source.Kind.FILTERED if filtered else Source.Kind.SAMPLE
    with recorded(Run.Kind.POSTS, name, region=region, counts=dict.fromkeys(OUTCOMES, 0)) as run:
        batches = read_posts(stream)
        locator = open_locator(region)
        for batch in batches:
            posts = _located(batch.frame(), locator)
            counts = Counter(
                repost=batch.reposts, bad=len(batch.bad), unlocated=len(batch.posts) - len(posts)
            )
            if len(posts):
                run.source = run.source or _source(source_name or DEFAULT_SOURCES[kind], kind)
                counts["stored"] = _store(posts, run.source, run)
                counts["duplicate"] = len(posts) - counts["stored"]
            run.counts = {outcome: run.counts[outcome] + counts[outcome] for outcome in OUTCOMES}
            progress(run, batch)
        if not (run.source and run.first_day and run.last_day):
            raise Refusal(_why_nothing(run.counts))
        discover_markers(run.source, run.first_day, run.last_day)
        recount()
    return run


def _source(name: str, kind: Source.Kind) -> Source:
    with sole_writer():
        source = Source.objects.of_kind(name, kind)
        source.save()
    return source


def _why_nothing(counts: dict[str, int]) -> str:
    if counts["unlocated"]:
        return (
            f"None of the {counts['unlocated']:,} posts is located in the UK or the US. "
            "If they are all from one region, give it (--region)."
        )
    return f"There is no post to store: {counts['bad']:,} bad records and {counts['repost']:,} reposts."


def _located(posts: pl.DataFrame, locator: Locator) -> pl.DataFrame:
    """The posts that have a location, with that and their local day."""
    locations, zones = locator.locate(
        posts["lat"].to_numpy(), posts["lon"].to_numpy(), posts["place"].to_list(), posts["profile"].to_list()
    )
    posts = posts.select(
        "identity",
        "text",
        location_id=pl.Series(locations),
        zone=pl.when("day_only").then(pl.lit("UTC")).otherwise(pl.Series(zones, dtype=pl.String)),
        moment=pl.from_epoch(pl.col("seconds").floor().cast(pl.Int64)).dt.replace_time_zone("UTC"),
    ).filter(pl.col("location_id") != NOWHERE)
    parts = [
        part.with_columns(day=pl.col("moment").dt.convert_time_zone(str(zone)).dt.date())
        for (zone,), part in posts.group_by("zone", maintain_order=True)
    ]
    return pl.concat(parts) if parts else posts


def _keys(identities: pl.Series, source: Source) -> pl.Series:
    """Salted by source, as one post may belong to two of them."""
    keyed = blake2b(key=bytes.fromhex(Site.objects.get().hash_key), salt=b"%d" % source.pk, digest_size=8)
    digests = bytearray()
    for identity in identities.cast(pl.Binary).to_list():
        hasher = keyed.copy()
        hasher.update(identity)
        digests += hasher.digest()
    return pl.Series(np.frombuffer(digests, "<i8"))


def _tallies(posts: pl.DataFrame) -> list[Tally]:
    present = Location.objects.filter(pk__in=posts["location_id"].unique().to_list())
    language = pl.col("location_id").replace_strict(dict(present.values_list("pk", "region__language")))
    return [
        part
        for (code,), group in posts.group_by(language.alias("language"))
        for part in tally(group, markers_in_use(str(code)))
    ]


def _store(posts: pl.DataFrame, source: Source, run: Run) -> int:
    # PostgreSQL cannot store NUL.
    texts = mask(posts["text"].str.replace_all("\0", " ", literal=True))
    posts = posts.with_columns(text=texts, key=_keys(posts["identity"], source))
    posts = posts.unique(["day", "key"], keep="first").sort("day", "key")
    tallies = _tallies(posts)
    rows = posts.with_columns(
        day=pl.col("day").cast(pl.String),
        created_at=pl.col("moment").dt.to_string("%Y-%m-%d %H:%M:%S"),
        source_id=source.pk,
        run_id=run.pk,
    )
    days = [*(part.day for part in tallies), *filter(None, (run.first_day, run.last_day))]
    with sole_writer():
        run.first_day, run.last_day = min(days), max(days)
        run.save()
        run.locations.add(*{part.location for part in tallies})
        if (new_keys := Post.objects.insert_new(rows)) is not None:
            posts = posts.filter(pl.col("key").is_in(new_keys))
            tallies = _tallies(posts) if new_keys else []
        add_tallies(source, tallies)
    return len(posts)
