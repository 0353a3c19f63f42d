"""Spreads work over this machine's cores. It imports no table, as a new process loads it before Django."""

import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from itertools import chain
from typing import TypeVar

import django
from django.db import connection

from surveillance.errors import Refusal

Item = TypeVar("Item")
Result = TypeVar("Result")
# Each takes about 400 MB, so two keep an import within a gigabyte.
DEFAULT_PROCESSES = min(os.cpu_count() or 1, 2)
# Work that takes less is done sooner than processes are started for it.
WORTH_STARTING_SECONDS = 3


def in_parallel(
    work: Callable[[Item], Result], items: Iterable[Item], processes: int, weight: Callable[[Item], float]
) -> Iterator[Result]:
    """Results in order. Starting processes pays only if the items' `weight`, in seconds, comes to a few."""
    items = iter(items)
    first = deque[Item]()
    seconds = 0.0
    # Other processes could not see an open transaction.
    if processes > 1 and not connection.in_atomic_block:
        for item in items:
            first.append(item)
            seconds += weight(item)
            if seconds >= WORTH_STARTING_SECONDS:
                break
    # Each is taken out in its turn, so that its memory is freed.
    items = chain((first.popleft() for _ in range(len(first))), items)
    if seconds < WORTH_STARTING_SECONDS:
        yield from map(work, items)
        return
    pool = ProcessPoolExecutor(processes, mp_context=multiprocessing.get_context("spawn"), initializer=_start)
    try:
        waiting: deque[Future[Result]] = deque()
        for item in items:
            waiting.append(pool.submit(work, item))
            if len(waiting) > processes + 1:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    except BrokenProcessPool:
        raise Refusal(
            "One of its processes was killed, perhaps for lack of memory. Run it again with --processes 1."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start() -> None:
    os.environ["POLARS_MAX_THREADS"] = "1"
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent decides.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    django.setup()
    gc.set_threshold(200_000)  # A batch makes many objects, and few cycles.


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
