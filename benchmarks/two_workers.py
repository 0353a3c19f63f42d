"""Refreshing 64 regions on one worker and on two, which share only PostgreSQL and Redis.

python -m benchmarks.two_workers
"""

import subprocess
import time

from benchmarks.sites import REGIONS, add_rates, empty_site
from tests.processes.running import wait_for
from tests.processes.servers import Redis
from tests.processes.sites import CELERY

RESULTS = """SELECT code, model, day, value, lower95, upper95, rising
    FROM $estimate JOIN $region ON $region.id = region_id ORDER BY 1, 2, 3"""
COUNT = 64


def refresh(workers: int) -> tuple[float, list]:
    with empty_site("postgresql") as site:
        redis = Redis()
        try:
            site.env["CELERY_BROKER_URL"] = redis.url
            add_rates(site, REGIONS[:COUNT], years=6)
            for number in range(workers):
                site.celery(
                    "worker",
                    "--concurrency=1",
                    "--without-mingle",
                    "--without-gossip",
                    f"--hostname=w{number}",
                )

            def celery(*arguments: str) -> str:
                return subprocess.run(
                    [*CELERY, *arguments], env=site.env, capture_output=True, text=True
                ).stdout

            wait_for(lambda: celery("inspect", "ping").count("pong") == workers, 60)
            celery("call", "surveillance.tasks.refresh_all")
            wait_for(lambda: site.value("SELECT count(*) FROM $run WHERE kind = 'refresh'"), 60, pause=0.05)
            started = time.perf_counter()
            done = (
                "SELECT count(*) FROM $run WHERE kind = 'refresh' AND error = '' AND finished_at IS NOT NULL"
            )
            wait_for(lambda: site.value(done) == COUNT, 900, pause=0.5)
            return time.perf_counter() - started, site.rows(RESULTS)
        finally:
            redis.crash()


if __name__ == "__main__":
    (one, alone), (two, shared) = refresh(1), refresh(2)
    print(f"One worker {one:.0f} s, two {two:.0f} s: {one / two:.2f} times as fast.")
    print(f"{len(alone):,} estimates, {'identical' if alone == shared else 'NOT IDENTICAL'}.")
