"""An uploaded archive waits, with a look at its first posts, until an analyst says to import it."""

import math
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.utils import timezone

from surveillance.actions.posts.archives import keep_archive, kept_files
from surveillance.actions.posts.interruptions import attending
from surveillance.actions.posts.locating import locate, notes_on_communities
from surveillance.actions.posts.places import rest_of
from surveillance.models import Location, Region, Run
from surveillance.models.site import sole_writer
from surveillance.places.locator import NOWHERE
from surveillance.queries.layouts import explained_before
from surveillance.readers.mapping import NO_MAPPING, ColumnMap
from surveillance.readers.posts.opening import Opening
from surveillance.readers.posts.unpacking import File

PREVIEW_LIFETIME = timedelta(days=1)
Status = Run.Status


class ShownPost(NamedTuple):
    time: datetime  # In UTC, but naive, so that no template converts it.
    where: str  # As the file says it.
    location: Location | None  # Where it would count.
    text: str


class FirstRecords(NamedTuple):
    posts: list[ShownPost]
    reposts: int
    bad: int
    faults: list[str]

    @property
    def unlocated(self) -> int:
        return sum(post.location is None for post in self.posts)

    @property
    def any_would_count(self) -> bool:
        return self.unlocated < len(self.posts)

    @property
    def any_says_where(self) -> bool:
        return any(post.where for post in self.posts)


def first_records(run: Run, opening: Opening) -> FirstRecords:
    """As the import would read and locate them."""
    batch, faults = opening.sample(run.mapping)
    read = batch.frame()
    located = locate(read, run.region)
    ids = located["location_id"]
    locations = Location.objects.select_related("region").in_bulk(set(ids))
    posts = [_shown(post, locations.get(pk)) for post, pk in zip(read.to_dicts(), ids, strict=True)]
    hints = notes_on_communities(located.filter(ids == NOWHERE))
    return FirstRecords(posts=posts, reposts=batch.reposts, bad=len(batch.bad), faults=[*hints, *faults])


def _shown(post: dict[str, Any], location: Location | None) -> ShownPost:
    point = "" if math.isnan(post["lat"]) else f"{post['lat']:.1f}, {post['lon']:.1f}"
    community = f"r/{post['community']}" if post["community"] else ""
    return ShownPost(
        time=datetime.fromtimestamp(post["seconds"], UTC).replace(tzinfo=None),
        where=community or point or post["place"] or post["profile"],
        location=location,
        text=post["text"],
    )


def settle_layout(run: Run, files: Iterable[File], given: ColumnMap = NO_MAPPING) -> Run | None:
    """Gives the import the mapping that is `given`, or else that of the earlier import which it returns."""
    explained = Run.objects.filter(status__in=[Status.STORED, Status.ERASED]).exclude(header="")
    glimpse = Opening(files).glimpse() if given or explained.exists() else None
    header = glimpse.key if glimpse else ""
    earlier = None if given else explained_before(explained, [header], region=run.region)
    if earlier and not earlier.mapping.columns:
        earlier = None  # A layout that we know is read whole, unless we are told otherwise each time.
    run.explain(earlier.mapping if earlier else given, header)
    run.save(update_fields=["column_map", "header"])
    return earlier


def begin_preview(run: Run, files: Iterable[File]) -> None:
    expire_previews()
    with attending(run):
        keep_archive(run, files)
        earlier = settle_layout(run, kept_files(run.pk))
        region = earlier.region if earlier else run.region
        Run.objects.filter(pk=run.pk, status=Status.IMPORTING).update(status=Status.PREVIEW, region=region)


def revise_preview(run: Run, *, region: Region | None, mapping: ColumnMap, header: str) -> None:
    if region:
        rest_of(region)
    run.explain(mapping, header)
    _waiting().filter(pk=run.pk).update(region=region, column_map=run.column_map, header=run.header)


def confirm_preview(run: Run) -> bool:
    """Whether this call was the one that started it."""
    return bool(_waiting().filter(pk=run.pk).update(status=Status.IMPORTING, started_at=timezone.now()))


def cancel_preview(run: Run) -> None:
    with sole_writer():
        if _waiting().filter(pk=run.pk).delete()[0]:
            run.release_source()


def expire_previews() -> None:
    for run in _waiting().filter(started_at__lt=timezone.now() - PREVIEW_LIFETIME):
        cancel_preview(run)


def _waiting() -> QuerySet[Run]:
    return Run.objects.filter(status=Status.PREVIEW)
