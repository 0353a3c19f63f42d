"""Requests a second with 80 regions and 20 years stored, beside a view that returns the same bytes.

python -m benchmarks.page_load [sqlite] [postgresql]
"""

import re
import subprocess
import sys
import time
from pathlib import Path
from urllib.request import Request, urlopen

from benchmarks.sites import DATABASES, empty_site, fill_80_regions
from tests.processes.servers import free_port
from tests.processes.sites import Site, answering

PATHS = {"home": "/", "region": "/regions/england/", "api": "/api/v1/regions/england/estimates"}


def fetch(url: str) -> tuple[float, bytes]:
    started = time.perf_counter()
    content = urlopen(Request(url, headers={"Accept-Encoding": "gzip"})).read()
    return time.perf_counter() - started, content


def rate(url: str) -> float:
    command = [
        "wrk",
        "--threads=1",
        "--connections=4",
        "--duration=3s",
        "--header=Accept-Encoding: gzip",
        url,
    ]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "Non-2xx" not in report, report
    return float(re.search(r"Requests/sec:\s+([\d.]+)", report)[1])


def constant_server(site: Site, pages: dict[str, bytes]) -> str:
    (folder := site.home / "pages").mkdir()
    for name, content in {**pages, "healthz": b"ok"}.items():
        (folder / name).write_bytes(content)
    port, root = free_port(), str(Path(__file__).parents[1])
    options = "--config", "python:fludetector.gunicorn", "--bind", f"127.0.0.1:{port}", "--workers", "1"
    site.spawn(
        [sys.executable, "-m", "gunicorn", *options, "benchmarks.constant"],
        PAGES=str(folder),
        PYTHONPATH=root,
    )
    return answering(port)


if __name__ == "__main__":
    for database in DATABASES:
        with empty_site(database) as site:
            fill_80_regions(site)
            address = site.web()
            first = {name: fetch(address + path) for name, path in PATHS.items()}
            constant = constant_server(site, {name: content for name, (_, content) in first.items()})
            for name, path in PATHS.items():
                ours, floor = rate(address + path), rate(f"{constant}/{name}")
                print(
                    f"{database}, {name}: {ours:,.0f} a second, {ours / floor:.2f} of {floor:,.0f}. "
                    f"First request {first[name][0]:.2f} s, {len(first[name][1]) / 1000:.0f} KB compressed",
                    flush=True,
                )
