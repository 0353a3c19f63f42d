"""An import of posts. Each part is stored with its counts in one transaction, so it can be run again."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial

import polars as pl
from django.db import DatabaseError
from django.utils import timezone

from surveillance.actions.operations.parallel import in_parallel
from surveillance.actions.posts.locating import locate, notes_on_communities
from surveillance.actions.posts.markers import discover_markers
from surveillance.actions.posts.places import rest_of
from surveillance.actions.posts.removal import sole_writer_after_undos
from surveillance.actions.posts.repeats import settle_earlier
from surveillance.actions.posts.restoring import restore_text
from surveillance.actions.posts.storing import Prepared
from surveillance.errors import Refusal, describe, printable
from surveillance.models import Archive, Location, Region, Run, Source
from surveillance.models.site import sole_writer
from surveillance.places.locator import NOWHERE
from surveillance.readers.posts.batch import read_part
from surveillance.readers.posts.parts import PART_BYTES, Part, Problem, cut
from surveillance.readers.posts.unpacking import File

OUTCOMES = ("stored", "duplicate", "repost", "unlocated", "bad")
NAME_COLUMNS = (
    "In another layout, say which column is what (--column created_at=HEADING --column text=HEADING), "
    "and perhaps which rows to take (--where HEADING=VALUE)."
)
DEFAULT_SOURCES = {Source.Kind.SAMPLE: "posts", Source.Kind.FILTERED: "filtered-posts"}
# About a second's work. Classifying is the slow step, and nearly every filtered post needs it.
PART_RECORDS = {Source.Kind.SAMPLE.value: 20_000, Source.Kind.FILTERED.value: 5_000}


def begin_import(
    name: str, *, source_name: str = "", region: Region | None = None, filtered: bool = False
) -> Run:
    kind = Source.Kind.FILTERED if filtered else Source.Kind.SAMPLE
    with sole_writer():
        source = Source.objects.of_kind(source_name or DEFAULT_SOURCES[kind], kind)
        if hasattr(source, "collector"):
            raise Refusal(f"The source {source.name!r} is a live one. Use another source name.")
        source.save()
        if region:
            rest_of(region)
        return Run.objects.create(
            kind=Run.Kind.POSTS,
            subject=printable(name)[-255:],
            source=source,
            region=region,
            status=Run.Status.IMPORTING,
            counts=dict.fromkeys(OUTCOMES, 0),
        )


def import_posts(
    run: Run, files: Iterable[File], processes: int = 1, progress: Callable[[Run], None] = lambda run: None
) -> Run:
    """Without the workers. The run's `error` says if it fell short. Recount afterwards."""
    records, parts = parts_of(run.pk, files)

    def seconds(part: Part) -> float:
        return max(part.content.count(b"\n") / records, len(part.content) / PART_BYTES)

    with ending_on_failure(run):
        for _ in in_parallel(partial(import_part, run.pk), parts, processes, seconds):
            progress(Run.objects.get(pk=run.pk))
        return finish_import(run.pk)


@contextmanager
def ending_on_failure(run: Run) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        with suppress(DatabaseError), sole_writer():
            Run.objects.filter(pk=run.pk).update(error=describe(error), finished_at=timezone.now())
            Archive.objects.filter(pk=run.pk).delete()
            run.release_source()
        raise


def _importing(run_id: int) -> tuple[Run, Source]:
    run = Run.objects.select_related("source", "region").get(pk=run_id)
    # One that is still going counts as stored once another import has covered the same posts.
    if run.status not in (Run.Status.IMPORTING, Run.Status.STORED) or run.source is None:
        raise Refusal("The import was stopped in the admin.")
    return run, run.source


def parts_of(run_id: int, files: Iterable[File]) -> tuple[int, Iterator[Part]]:
    """How many records make a part, and the parts."""
    run, source = _importing(run_id)
    records = PART_RECORDS[source.kind]
    return records, cut(files, partial(_note_problem, run_id), records, run.mapping)


def _note_problem(run_id: int, problem: Problem) -> None:
    note = f"{problem.file}: {problem.cause}"
    with sole_writer():
        run = Run.objects.get(pk=run_id)
        if note not in run.notes:
            run.add_notes([note])
        if problem.lost_posts and not run.error:
            run.error = note
        run.save(update_fields=["notes", "error"])


def import_part(run_id: int, part: Part, claim: Callable[[], bool] = lambda: True) -> None:
    """`claim` is asked in the transaction, and says whether the part is still to be done."""
    run, source = _importing(run_id)
    batch = read_part(part, run.mapping)
    read = locate(batch.frame(), run.region)
    is_located = pl.col("location_id") != NOWHERE
    posts = read.filter(is_located).with_columns(listed=True, keeps_text=True)
    hints = notes_on_communities(read.filter(~is_located))
    prepared = Prepared(posts, source, run)
    counts = {"repost": batch.reposts, "unlocated": len(batch.posts) - len(posts), "bad": len(batch.bad)}
    with sole_writer_after_undos(source):
        run, _ = _importing(run_id)
        if not claim():
            return
        stored = prepared.store()
        run.add_counts({**counts, "stored": stored, "duplicate": len(posts) - stored})
        if batch.left_out:
            run.add_counts({"left out": batch.left_out})
        if stored < len(posts) and (restored := restore_text(prepared.posts, source)):
            run.add_counts({"with text restored": restored})
        locations = Location.objects.filter(pk__in=prepared.new_by_location)
        for location, region in locations.values_list("pk", "region__code"):
            run.add_stored({region: prepared.new_by_location[location]})
        run.add_notes([f"{part.file}, line {line}: {cause}" for line, cause in batch.bad])
        run.add_notes([hint for hint in hints if hint not in run.notes])
        if len(posts):
            days = posts["day"].unique().to_list()
            run.cover(part.file_number, min(days), max(days), posts["location_id"].unique().to_list())
        run.save()


def finish_import(run_id: int) -> Run:
    """Once every part is in. The markers that it finds are counted by the next recount."""
    run, source = _importing(run_id)
    if run.first_day and run.last_day:
        discover_markers(source, run.first_day, run.last_day)
    with sole_writer():
        run, source = _importing(run_id)
        run.finished_at = timezone.now()
        if run.first_day:
            run.status = Run.Status.STORED
        else:
            run.status = ""
            run.error = run.error or _why_nothing(run)
        run.save()
        if not run.error:
            settle_earlier(run)
        if not run.first_day:
            source.delete_if_empty()
    return run


def _why_nothing(run: Run) -> str:
    unlocated, bad, reposts = (run.counts[name] for name in ("unlocated", "bad", "repost"))
    if unlocated and run.region:
        return f"{run.subject}: All {unlocated:,} posts are located outside {run.region}, the UK and the US."
    if unlocated:
        return (
            f"{run.subject}: None of the {unlocated:,} posts is located in the UK or the US. "
            "If they are all from one region, import them again with that region (--region, in a command)."
        )
    if run.notes and not reposts:
        return f"{run.notes[0]} {NAME_COLUMNS}"
    if left_out := run.counts.get("left out"):
        return f"{run.subject}: {left_out:,} rows were left out, as unwanted or removed. No post remains."
    return f"{run.subject}: There is no post to store: {bad:,} bad records and {reposts:,} reposts."
