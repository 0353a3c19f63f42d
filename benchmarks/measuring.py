"""Clocks, and tables for the docs. CPU time is preferred, as other work on the machine changes it least."""

import resource
from collections.abc import Iterable
from contextlib import suppress

import psutil

from tests.processes.sites import Site


def cpu_seconds(site: Site, *arguments: object, **options: object) -> float:
    """Of a command and all its processes, with their start-up."""
    before = _cpu_of_ended_children()
    site.run(*arguments, **options)
    return _cpu_of_ended_children() - before


def _cpu_of_ended_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def family_of(pid: int) -> list[psutil.Process]:
    process = psutil.Process(pid)
    return [process, *process.children(recursive=True)]


def cpu_so_far(pid: int) -> float:
    """Of a running process and all that it has started."""
    total = 0.0
    for process in family_of(pid):
        with suppress(psutil.NoSuchProcess):
            times = process.cpu_times()
            total += times.user + times.system + times.children_user + times.children_system
    return total


def print_table(header: list[str], rows: Iterable[Iterable[object]]) -> None:
    """In Markdown. Each row is printed as soon as it is measured."""
    print(f"| {' | '.join(header)} |")
    print(f"| --- |{' ---: |' * (len(header) - 1)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
