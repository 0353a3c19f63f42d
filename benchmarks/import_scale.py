"""Ten million simulated posts through import_posts: speed, memory, size, and whether it slows down.

python -m benchmarks.import_scale [sqlite] [postgresql]
"""

import json
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil

from benchmarks.sites import DATABASES, empty_site, write_posts
from tests.processes.sites import Site

POSTS, MILLION = 10_000_000, 1_000_000


def stored(site: Site) -> int:
    counts = [row[0] for row in site.rows("SELECT counts FROM $run")] or [{"stored": 0}]
    return (json.loads(counts[0]) if isinstance(counts[0], str) else counts[0])["stored"]


def measure(site: Site, path: Path) -> str:
    started, peak, times = time.perf_counter(), 0, {}
    process = site.start("import_posts", path)
    while process.poll() is None:
        times.setdefault(stored(site), time.perf_counter())
        with suppress(psutil.NoSuchProcess):
            parent = psutil.Process(process.pid)
            peak = max(peak, sum(each.memory_info().rss for each in (parent, *parent.children())))
        time.sleep(0.25)
    seconds = time.perf_counter() - started
    assert process.returncode == 0, (site.home / "log").read_text()
    assert site.value("SELECT sum(posts) FROM $dailycount") == POSTS
    times.setdefault(POSTS, started + seconds)
    # The first million is timed from its first stored part, so that start-up does not flatter the last.
    first = min(filter(None, times))
    marks = np.interp([first, first + MILLION, POSTS - MILLION, POSTS], list(times), list(times.values()))
    size = (
        site.value("SELECT pg_database_size(current_database())")
        if site.url
        else (site.home / "fludetector.sqlite3").stat().st_size
    )
    pace = (marks[1] - marks[0]) / (marks[3] - marks[2])
    return (
        f"{POSTS / seconds:,.0f} posts a second, {peak / 1024**2:.0f} MiB in all processes, "
        f"{size / POSTS:.0f} bytes a post, the last million at {pace:.0%} of the speed of the first"
    )


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        write_posts(path := Path(folder, "posts.jsonl"), POSTS)
        for database in DATABASES:
            with empty_site(database) as site:
                print(f"{database}: {measure(site, path)}", flush=True)
