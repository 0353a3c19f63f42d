"""An import that repeats an earlier one, which fell short, makes up for it."""

from django.db.models import Q

from surveillance.models import Run


def settle_earlier(run: Run) -> None:
    """Earlier imports that fell short, and that this one has repeated, need nothing more."""
    earlier = Run.objects.filter(kind=Run.Kind.POSTS, pk__lt=run.pk, archive=None)
    # A source goes with its last post, so one that stored only duplicates may have none now.
    alike = earlier.filter(Q(source=run.source) | Q(source=None))
    inside = alike.filter(first_day__gte=run.first_day, last_day__lte=run.last_day)
    fell_short = Q(status=Run.Status.IMPORTING) | ~Q(error="")
    for other in inside.filter(fell_short).exclude(status=Run.Status.UNDONE):
        if _repeats(run, other):
            if other.status == Run.Status.IMPORTING:
                # It now relies on this one, as one that finished after this began.
                other.status = Run.Status.STORED
                other.finished_at = run.finished_at
            other.source = run.source
            other.error = ""
            other.save(update_fields=["status", "finished_at", "source", "error"])
    without_posts = earlier.filter(subject=run.subject, first_day=None, finished_at__isnull=False)
    without_posts.filter(status__in=["", Run.Status.IMPORTING]).update(status="", error="")


def _repeats(run: Run, other: Run) -> bool:
    """Whether it had as many posts from the same places, and met those that the other had stored."""
    if _located(run) < _located(other) or run.counts["duplicate"] < other.counts["stored"]:
        return False
    return not other.locations.exclude(pk__in=run.locations.all()).exists()


def _located(run: Run) -> int:
    return int(run.counts["stored"] + run.counts["duplicate"])
