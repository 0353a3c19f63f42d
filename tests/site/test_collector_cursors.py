"""What keeps a live source from counting a post twice, or from stopping at one."""

import pytest

from surveillance.actions.collecting import bluesky
from surveillance.actions.collecting.cursor import advancing
from surveillance.errors import Refusal
from surveillance.models import Collector, DailyCount, Post, Run
from surveillance.readers.posts.bluesky import event
from tests.archives import NOON_SECONDS, skeet
from tests.site.collecting import add

NOON = NOON_SECONDS * 10**6


def test_a_process_that_was_overtaken_stores_nothing(db):
    stalled = add("bluesky", "us")
    Collector.objects.update(cursor={"time_us": NOON})
    with pytest.raises(Refusal, match="taken over"), advancing(stalled, Run(kind="collect")):
        pass
    assert Collector.objects.get().cursor == {"time_us": NOON}


def test_a_post_whose_key_ends_like_a_number_is_counted_and_can_be_deleted(db):
    collector = add("bluesky", "us")
    run = Run.objects.create(kind="collect", source=collector.source)
    bluesky._store(collector, run, [event(skeet("k.0", NOON))])
    assert Post.objects.get().text == "got flu"
    bluesky._store(collector, run, [event(skeet("k.0", NOON + 1, operation="delete"))])
    assert (Post.objects.get().text, DailyCount.objects.get().posts) == (None, 1)
