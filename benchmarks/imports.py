"""Large files of posts, counts and rates, each into an empty site."""

import sqlite3
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks.made_up_files import Rates, count_table, report, write_posts
from benchmarks.measuring import cpu_seconds, family_of, print_table
from benchmarks.sites import empty_site, write
from benchmarks.whole_site import STATES
from tests.processes.sites import Site

POSTS = 1_000_000
MANY_POSTS = 10_000_000
POSTS_A_DAY = 200_000  # As in the 2010 paper.
FLU_POSTS = 50_000
PAUSE = 0.05


def import_sample(database: str, path: Path, posts: int) -> list[str]:
    with empty_site(database) as site, ThreadPoolExecutor() as threads:
        empty_size = _size(site)
        started = time.perf_counter()
        importing = threads.submit(cpu_seconds, site, "import_posts", path)
        peak = 0
        while not importing.done():
            peak = max(peak, _memory_of_import())
            time.sleep(5 * PAUSE)
        seconds = time.perf_counter() - started
        cpu = importing.result()
        assert site.value("SELECT sum(posts) FROM $dailycount") == posts
        size = _size(site) - empty_size
    return [database, f"{seconds:.0f}", f"{cpu:.0f}", f"{peak / 1024**2:.0f}", f"{size / posts:.0f}"]


def _memory_of_import() -> int:
    with suppress(psutil.NoSuchProcess):
        for child in psutil.Process().children():
            if "import_posts" in child.cmdline():
                return sum(process.memory_info().rss for process in family_of(child.pid))
    return 0


def _size(site: Site) -> int:
    if site.url:
        return site.value("SELECT pg_database_size(current_database())")
    return (site.home / "fludetector.sqlite3").stat().st_size


def other_files() -> Iterator[list[str]]:
    with empty_site() as site:
        write_posts(site.home / "flu", FLU_POSTS, days=100, one_flu_post_in=1)
        yield _timed(f"{FLU_POSTS:,} posts, all about flu", site, "import_posts", "flu", "--filtered")
    with empty_site() as site:
        table = write(site, "table", count_table(Rates("us", years=8), terms=2000, years=8))
        web = "--region", "us", "--source", "web"
        yield _timed("2,000 daily terms over eight years", site, "import_signals", table, *web)
    with empty_site() as site:
        rates = report(Rates(code, years=15, unit="percent") for code in STATES)
        name = f"{len(rates.splitlines()) - 1:,} weekly rates"
        yield _timed(name, site, "import_reports", write(site, "rates", rates))


def _timed(name: str, site: Site, *arguments: str) -> list[str]:
    """With the longest time for which a sign-in, or any other write, would have had to wait."""
    longest = 0.0
    database = sqlite3.connect(site.home / "fludetector.sqlite3", timeout=0, isolation_level=None)
    with closing(database), ThreadPoolExecutor() as threads:
        importing = threads.submit(cpu_seconds, site, *arguments)
        last_free = time.perf_counter()
        while not importing.done():
            longest = max(longest, time.perf_counter() - last_free)
            with suppress(sqlite3.OperationalError):
                database.executescript("BEGIN IMMEDIATE; ROLLBACK")
                last_free = time.perf_counter()
            time.sleep(PAUSE)
    return [name, f"{importing.result():.1f}", f"{longest:.1f}"]


def main(posts: int = POSTS) -> None:
    with TemporaryDirectory() as folder:
        path = Path(folder, "posts.jsonl")
        write_posts(path, posts, days=posts / POSTS_A_DAY)
        header = [f"{posts:,} posts", "Seconds on the clock", "CPU seconds", "Peak MiB", "Bytes a post"]
        print_table(header, (import_sample(database, path, posts) for database in ("sqlite", "postgresql")))
    print()
    print_table(["File", "CPU seconds", "Longest wait of another writer"], other_files())
