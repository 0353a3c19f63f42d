"""Imports that are cut short, and imports that meet an undo."""

import io
from datetime import timedelta

import pytest
from django.core.management import CommandError

from surveillance import tasks
from surveillance.actions.posts import archives, importing, previews, removal
from surveillance.actions.posts.interruptions import attending
from surveillance.models import ArchivePiece, DailyCount, Job, Post, Run
from surveillance.queries.concerns import concerns
from surveillance.readers.posts.unpacking import chunks_of
from tests.made_up import LEEDS, post

FIRST, SECOND = ([post(n, **LEEDS) for n in numbers] for numbers in (range(8), range(4, 12)))


def files(posts):
    return [("posts.jsonl", chunks_of(io.BytesIO("\n".join(posts).encode())))]


def page_of(client, imported):
    return client.get(f"/admin/surveillance/postimport/{imported.pk}/change/").text


def test_an_import_during_an_undo_of_the_same_posts_loses_none(run):
    for posts in (FIRST, SECOND):
        run.load("import_posts", posts)
    first = Run.objects.filter(kind="posts").last()
    removal.begin_undo(first)
    run.load("import_posts", FIRST)
    removal.carry_out_removal(first.pk)
    assert Post.objects.count() == DailyCount.objects.get().posts == 12
    assert Run.objects.get(pk=first.pk).status == "undone"


def test_an_undo_waits_for_an_import_that_has_skipped_its_posts(run):
    run.load("import_posts", FIRST)
    first, again = Run.objects.get(kind="posts"), importing.begin_import("again")
    with attending(again):
        _, (part,) = importing.parts_of(again.pk, files(FIRST))
        importing.import_part(again.pk, part)
        with pytest.raises(CommandError, match="Wait until that import has finished"):
            run("undo_import", first.pk)
    assert Post.objects.count() == 8


def test_only_an_import_that_nobody_attends_to_is_called_interrupted(db, admin_client, clock):
    killed, queued, previewed, running = map(importing.begin_import, "abcd")
    for imported in (killed, queued):
        archives.keep_archive(imported, files(FIRST))
    tasks.cut_archive.later(queued.pk)
    Job.objects.update(due_at=killed.started_at + timedelta(1))
    previews.begin_preview(previewed, files(FIRST))
    clock.shift(timedelta(minutes=2))
    with attending(running):
        tasks.tend()
    assert list(Run.objects.exclude(error="")) == [killed]
    assert set(ArchivePiece.objects.values_list("archive", flat=True)) == {queued.pk, previewed.pk}
    assert "It was interrupted" in page_of(admin_client, killed)
    assert "<progress" not in page_of(admin_client, killed)
    assert ["It was interrupted" in concern.message for concern in concerns()] == [True]


def test_an_import_that_resumes_says_so(db, admin_client, clock, workers):
    imported = importing.begin_import("posts")
    archives.keep_archive(imported, files(FIRST))
    tasks.cut_archive.later(imported.pk)
    Job.objects.update(attempts=1)  # As a worker that was killed leaves it.
    clock.shift(timedelta(minutes=2))
    with workers():
        tasks.tend()
    assert Post.objects.count() == 8
    assert "It was interrupted, and went on" in page_of(admin_client, imported)
