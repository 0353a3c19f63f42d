"""Bluesky's firehose: every post in the country's language is counted, and those about flu are stored."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, datetime
from itertools import islice

import polars as pl
from django.conf import settings

from surveillance.actions.collecting.cursor import advancing
from surveillance.actions.posts.erasing import erase_text
from surveillance.actions.posts.places import rest_of
from surveillance.actions.posts.storing import Prepared, keyed_hashes, local_day
from surveillance.classify.keywords import has_keyword
from surveillance.errors import Refusal
from surveillance.models import Collector, Gap, LivePost, Post, Run
from surveillance.readers.posts.batch import check
from surveillance.readers.posts.bluesky import Event
from surveillance.sources import http, jetstream
from surveillance.sources.jetstream import OVERLAP, SECOND
from surveillance.weeks import SECONDS_A_DAY

# Jetstream keeps 36 hours, so a new source starts with most of that.
FIRST_REPLAY = 35 * 3600 * SECOND
# A stream that resumes later than this after the cursor has lost posts.
GAP = 300 * SECOND
# An event from further ahead has a wrong clock, and would take the cursor with it.
FURTHEST_AHEAD = SECONDS_A_DAY * SECOND
BATCH_EVENTS = 20_000
SAMPLE_EVENTS = 200  # Most events are posts.


def collect(collector: Collector, run: Run) -> None:
    """Up to the present. It connects again for as long as that brings anything."""
    now = round(time.time() * SECOND)
    fruitless = 0  # Connections in a row that brought nothing.
    while True:
        before = _reached(collector)
        try:
            for events in _batches(collector, now):
                _store(collector, run, events)
            return
        except jetstream.Dropped as dropped:
            if _reached(collector) == before:
                if fruitless == len(http.PAUSES):
                    raise
                pause = http.PAUSES[fruitless]
                fruitless += 1
            elif now - _reached(collector) < GAP:
                return
            else:
                pause = fruitless = 0
            http.wait(str(dropped), dropped.seconds or pause)


def _reached(collector: Collector) -> int:
    """The time of the last event that was stored, or 0."""
    return int(collector.cursor.get("time_us", 0))


def sample(collector: Collector) -> str:
    """From the live stream, until a post comes."""
    with closing(jetstream.events(settings.JETSTREAM_URL)) as events:
        for event in islice(events, SAMPLE_EVENTS):
            if event.post and event.languages and check([(0, event.post)]).posts:
                return f"It sent a post in {event.languages[0]!r} at {_moment(event.time_us):%H:%M:%S} UTC."
    raise Refusal(f"None of {SAMPLE_EVENTS} events was a post with a language. The format may have changed.")


def _batches(collector: Collector, now: int) -> Iterator[list[Event]]:
    """The new events of one connection. What came before a drop still comes out."""
    cursor = _reached(collector)
    last = jetstream.Position(cursor or now - FIRST_REPLAY, collector.cursor.get("seq", 0))
    batch = []
    first = True
    try:
        with closing(jetstream.events_after(settings.JETSTREAM_URL, last)) as events:
            for event in events:
                # An older cursor than Jetstream keeps is moved up without a word.
                if first and cursor and event.time_us - cursor > GAP:
                    gap = {"end": _moment(event.time_us)}
                    Gap.objects.update_or_create(collector=collector, start=_moment(cursor), defaults=gap)
                first = False
                if last.time_us - OVERLAP <= event.time_us < now + FURTHEST_AHEAD:
                    batch.append(event)
                    if event.time_us >= now:
                        break
                if len(batch) == BATCH_EVENTS:
                    yield batch
                    batch = []
    except jetstream.Dropped:
        if batch:
            yield batch
        raise
    if batch:
        yield batch


def _moment(time_us: int) -> datetime:
    return datetime.fromtimestamp(time_us / SECOND, UTC)


def _store(collector: Collector, run: Run, events: list[Event]) -> None:
    region = collector.region
    source = collector.source

    def hashes(names: list[str]) -> list[int]:
        return keyed_hashes(pl.Series(names, dtype=pl.String), source).to_list()

    recent = dict(collector.cursor.get("recent", []))
    ours = [event for event in events if event.post and region.language in event.languages]
    new = {
        key: event
        for key, event in zip(hashes([e.uri for e in ours]), ours, strict=True)
        if key not in recent
    }
    batch = check((0, event.post) for event in new.values() if event.post)
    posts = batch.frame()
    about_flu = pl.Series(has_keyword(posts["text"], region.language), dtype=pl.Boolean)
    posts = posts.with_columns(
        location_id=pl.lit(rest_of(region).pk, pl.Int64),
        day=local_day(region.time_zone),
        listed=about_flu,
        keeps_text=about_flu & (collector.keep_text_days > 0),
    )
    prepared = Prepared(posts, source, run)
    kept = prepared.posts.filter("keeps_text")
    deleted = hashes([event.uri for event in events if event.withdrawn and event.uri])
    gone = hashes([event.author for event in events if event.withdrawn and not event.uri])
    reached = max(_reached(collector), *(event.time_us for event in events))
    recent |= {key: event.time_us for key, event in new.items()}
    with advancing(collector, run):
        counts = Counter(counted=prepared.store(), stored=len(kept))
        keys = kept["key"].to_list()
        authors = dict(zip(keys, hashes([new[key].author for key in keys]), strict=True))
        rows = Post.objects.filter(day__in=set(kept["day"]), key__in=keys, text__isnull=False)
        LivePost.objects.bulk_create(
            (LivePost(post_id=pk, key=key, author=authors[key]) for pk, key in rows.values_list("pk", "key")),
            ignore_conflicts=True,
        )
        for withdrawn in (LivePost.objects.filter(key__in=deleted), LivePost.objects.filter(author__in=gone)):
            counts["deleted"] += erase_text(list(withdrawn.values_list("pk", flat=True)))
        run.add_counts(counts)
        collector.started = collector.started or _moment(events[0].time_us)
        collector.reached = _moment(reached)
        collector.cursor = {
            "time_us": reached,
            "seq": events[-1].seq,
            # To be dropped if they come again.
            "recent": [[key, time_us] for key, time_us in recent.items() if time_us >= reached - OVERLAP],
        }
