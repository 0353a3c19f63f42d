"""Imports that are killed, that overlap, and that run at once, on both databases."""

import psutil

from tests.processes.running import wait_for

STORED = "SELECT count(*) FROM $post"


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_killed_import_run_again_gives_the_counts_of_a_clean_one(site, archive):
    process = site.start("import_posts", archive.path)
    wait_for(lambda: site.value(STORED), 60, pause=0.02)
    children = psutil.Process(process.pid).children()
    process.kill()  # Not its children, which must notice.
    wait_for(lambda: all(map(has_ended, children)), 20)
    kept = site.value(STORED)
    assert 0 < kept < archive.posts
    assert site.value("SELECT sum(posts) FROM $dailycount") == kept

    assert (
        f"{archive.posts - kept:,} stored, {kept:,} duplicate"
        in site.run("import_posts", archive.path).stderr
    )
    assert site.counts() == archive.counts


def test_overlapping_files_imported_at_once_give_the_counts_of_one(site, archive):
    lines, processes = archive.path.read_bytes().splitlines(keepends=True), []
    for name, share in (("a", lines[: len(lines) * 3 // 4]), ("b", lines[: len(lines) // 4 : -1])):
        (site.home / name).write_bytes(b"".join(share))
        processes.append(site.start("import_posts", name, "--processes", 1))
    assert [process.wait() for process in processes] == [0, 0]
    assert site.value(STORED) == archive.posts
    assert site.counts() == archive.counts
