"""The first refresh of the US states, and an upload of a million posts, on one worker and on two.

The workers have folders of their own, and share only PostgreSQL and Redis.
"""

import subprocess
import time
from collections.abc import Callable

from benchmarks.made_up_files import Rates, report, write_posts
from benchmarks.sites import empty_site, write
from benchmarks.whole_site import STATES
from tests.processes.running import wait_for
from tests.processes.servers import Redis
from tests.processes.sites import CELERY, Site

ESTIMATES = """SELECT code, model, day, value, lower95, upper95, rising
    FROM $estimate JOIN $series ON $series.id = series_id JOIN $region ON $region.id = region_id
    ORDER BY 1, 2, 3"""
POSTS = 1_000_000


def celery(site: Site, *arguments: str) -> str:
    return subprocess.run([*CELERY, *arguments], env=site.env, capture_output=True, text=True).stdout


def refresh(site: Site) -> tuple[float, list]:
    site.run("import_reports", write(site, "rates", report(Rates(code) for code in STATES)))
    celery(site, "call", "surveillance.tasks.refresh_all")
    started = time.perf_counter()
    wait_for(lambda: site.rows("SELECT 1 FROM $summary LIMIT 1"), 900, pause=0.5)
    wait_for(lambda: not site.rows("SELECT 1 FROM $job"), 900, pause=0.5)
    return time.perf_counter() - started, site.rows(ESTIMATES)


def upload(site: Site) -> tuple[float, list]:
    write_posts(site.home / "posts", POSTS, days=5)
    site.run("import_posts", "posts", "--background")
    started = time.perf_counter()
    wait_for(lambda: site.rows("SELECT 1 FROM $run WHERE status = 'stored'"), 900, pause=0.3)
    return time.perf_counter() - started, site.rows(
        "SELECT day, location_id, posts FROM $dailycount ORDER BY 1, 2"
    )


def on_workers(count: int, job: Callable[[Site], tuple[float, list]]) -> tuple[float, list]:
    with empty_site("postgresql") as site:
        redis = Redis()
        try:
            site.env |= {"CELERY_BROKER_URL": redis.url, "POLARS_MAX_THREADS": "1"}  # A core each.
            for number in range(count):
                site.celery(
                    "worker",
                    "--concurrency=1",
                    "--without-mingle",
                    "--without-gossip",
                    f"--hostname=w{number}",
                )
            wait_for(lambda: celery(site, "inspect", "ping").count("pong") == count, 60)
            return job(site)
        finally:
            redis.crash()


def main() -> None:
    for job in (refresh, upload):
        seconds_alone, rows_alone = on_workers(1, job)
        seconds_shared, rows_shared = on_workers(2, job)
        print(f"{job.__name__}: {seconds_alone:.0f} s on one worker, and {seconds_shared:.0f} s on two.")
        assert rows_alone == rows_shared != [], "The results differ."
