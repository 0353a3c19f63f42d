"""Takes an import of posts out again: all of it with its counts, or only its text."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date

from django.db.models import QuerySet
from django.utils import timezone

from surveillance.actions.posts.daily_counts import save_cells, stored_cells, stored_frame
from surveillance.actions.posts.erasing import BATCH_POSTS, erase_text
from surveillance.actions.posts.interruptions import is_under_way, unfinished_imports
from surveillance.actions.posts.markers import discover_markers
from surveillance.actions.posts.storing import count_by_language
from surveillance.actions.refresh.recording import withdraw_since
from surveillance.errors import Refusal
from surveillance.models import (
    Archive,
    DailyCount,
    Location,
    Post,
    PostLabel,
    Run,
    Series,
    Source,
)
from surveillance.models.site import sole_writer

Status = Run.Status
UNDOABLE = (Status.IMPORTING, Status.STORED, Status.ERASED)


def imports_relying_on(run: Run) -> QuerySet[Run]:
    """Those that may have skipped its posts as duplicates."""
    finished = Run.objects.filter(status__in=[Status.STORED, Status.ERASED], finished_at__gt=run.started_at)
    return _with_duplicates_of(run, among=finished)


def _with_duplicates_of(run: Run, *, among: QuerySet[Run]) -> QuerySet[Run]:
    if not run.counts.get("stored"):
        return Run.objects.none()
    overlapping = among.filter(source=run.source_id, first_day__lte=run.last_day, last_day__gte=run.first_day)
    return overlapping.filter(counts__duplicate__gt=0).exclude(pk=run.pk)


def begin_undo(run: Run) -> None:
    """It also stops an import that is still going."""
    with sole_writer():
        run.refresh_from_db()
        for other in _with_duplicates_of(run, among=unfinished_imports()):
            if is_under_way(other):
                raise Refusal(f"{other.subject} may share its posts. Wait until that import has finished.")
        runs = Run.objects.filter(pk=run.pk, status__in=UNDOABLE)
        if not runs.update(status=Status.UNDOING, error=""):
            raise Refusal("This import cannot be undone now.")
        Archive.objects.filter(pk=run.pk).delete()
        imports_relying_on(run).update(
            status=Status.IMPORTING,
            error=f"It may share posts with {run.subject}, which was undone. Import it again.",
        )


@contextmanager
def sole_writer_after_undos(source: Source) -> Iterator[None]:
    """For storing posts. Those that an undo has yet to remove would be skipped as duplicates, and lost."""
    undoing = Run.objects.filter(source=source, status=Status.UNDOING).values_list("pk", flat=True)
    while True:
        with sole_writer():
            if not (under_way := list(undoing.all())):
                yield
                return
        for run_id in under_way:
            carry_out_removal(run_id)


def begin_erasing(run: Run) -> None:
    if run.status == Status.STORED and not run.counts.get("stored"):
        raise Refusal("This import holds no post of its own, so no text was deleted.")
    if not Run.objects.filter(pk=run.pk, status=Status.STORED).update(status=Status.ERASING):
        raise Refusal("Only a finished import’s text can be deleted.")


def carry_out_removal(run_id: int) -> None:
    """What was begun for this import. If it is interrupted, it can be run again."""
    run = Run.objects.get(pk=run_id)
    posts = Post.objects.filter(run=run, day__range=(run.first_day or date.max, run.last_day or date.min))
    if run.status == Status.ERASING:
        for ids in _batches(posts.exclude(text=None)):
            erase_text(ids)
        Run.objects.filter(pk=run_id).update(status=Status.ERASED)
    elif run.status == Status.UNDOING:
        for ids in _batches(posts):
            _take_out(ids, run.source_id or 0)
        _finish_undo(run)


def _finish_undo(run: Run) -> None:
    if run.source and run.first_day and run.last_day:
        discover_markers(run.source, run.first_day, run.last_day)
    with sole_writer():
        if not Run.objects.filter(pk=run.pk, status=Status.UNDOING).exists():
            return  # Another process was at it too.
        run.spans.all().delete()
        regions = Location.objects.regions_of(run.locations.values_list("pk", flat=True))
        affected = Series.objects.filter(region__in=regions).values_list("pk", flat=True)
        withdraw_since(run.started_at, affected, "It rested on an import of posts that was undone.")
        finished_at = run.finished_at or timezone.now()
        Run.objects.filter(pk=run.pk).update(status=Status.UNDONE, finished_at=finished_at)
        run.release_source()


def _batches(posts: QuerySet[Post]) -> Iterator[list[int]]:
    """The caller must take each batch out of `posts`."""
    day = date.min
    while rows := list(posts.filter(day__gte=day).order_by("day").values_list("pk", "day")[:BATCH_POSTS]):
        yield [pk for pk, _ in rows]
        day = rows[-1][1]


def _take_out(ids: list[int], source_id: int) -> None:
    posts = Post.objects.filter(pk__in=ids)
    rows = list(posts.values_list("location", "day", "text"))
    if not rows:
        return
    cell_counts = [part for counted in count_by_language(stored_frame(rows)) for part in counted.by_cell()]
    with sole_writer():
        if posts.count() != len(rows):
            return  # Another worker took some. The rest come up again.
        PostLabel.objects.filter(post__in=ids).delete()
        Post.objects.remove(ids)
        cells = stored_cells(source_id, cell_counts)
        for part in cell_counts:
            part.take_from(cells[part.location, part.day])
        DailyCount.objects.filter(pk__in=[cell.pk for cell in cells.values() if not cell.posts]).delete()
        save_cells([cell for cell in cells.values() if cell.posts])
