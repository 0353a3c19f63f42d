"""From `fludetector demo` to its first page."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks.measuring import cpu_so_far, print_table
from tests.processes.running import serving


def main() -> None:
    started = time.perf_counter()
    with TemporaryDirectory() as home, serving(Path(home), "demo"):
        seconds = time.perf_counter() - started
        (demo,) = (child for child in psutil.Process().children() if "demo" in child.cmdline())
        cpu = cpu_so_far(demo.pid)
    print_table(["Seconds", "On the clock", "CPU"], [["The demo is up", f"{seconds:.0f}", f"{cpu:.0f}"]])
