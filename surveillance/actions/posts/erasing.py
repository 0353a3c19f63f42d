"""Deletes the text of posts. Their counts stay, and the hashes that keep them from being counted again."""

from datetime import timedelta

from django.db.models import Count, F

from surveillance.models import (
    Collector,
    DailyCount,
    LivePost,
    Post,
    PostLabel,
)
from surveillance.models.site import sole_writer

# Each batch is a transaction, so that other writers get their turn.
BATCH_POSTS = 20_000


def erase_text(ids: list[int]) -> int:
    """Returns how many still had it."""
    with sole_writer():
        posts = Post.objects.filter(pk__in=ids).exclude(text=None)
        by_cell = posts.values_list("source", "location", "day").annotate(Count("pk"))
        for source, location, day, size in by_cell:
            cell = DailyCount.objects.filter(source=source, location=location, day=day)
            cell.update(with_text=F("with_text") - size)
        PostLabel.objects.filter(post__in=ids).delete()
        LivePost.objects.filter(post__in=ids).delete()
        return posts.update(text=None)


def expire_collected_text() -> None:
    """Also for a source that is switched off."""
    for collector in Collector.objects.select_related("region"):
        last_day = collector.region.today() - timedelta(collector.keep_text_days)
        expired = LivePost.objects.filter(post__source=collector.source_id, post__day__lte=last_day)
        while ids := list(expired.values_list("pk", flat=True)[:BATCH_POSTS]):
            erase_text(ids)
