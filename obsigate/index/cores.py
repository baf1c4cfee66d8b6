"""Sharing a long job with the computer's other cores. This process takes its share, and can do it all."""

import gc
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import suppress
from functools import cache
from itertools import islice
from multiprocessing import get_context, parent_process
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

MOST_WORKERS = 4  # The one process that stores the results would not keep up with more.
_BATCH = 50
_BATCHES_A_WORKER = 4
_HEAD_START = 20  # batches, to keep the workers busy while this process does something else
_MOST_BATCHES_HELD = 50


def map_on_cores(work: Callable[[T], R], things: Iterable[T], meanwhile: Callable[[], object]) -> Iterator[R]:
    """As `map`, for what survives pickling. `meanwhile` runs here once the workers have their hands full."""
    workers = min((os.cpu_count() or 1) - 1, MOST_WORKERS)
    held: deque[tuple[list[T], Future[list[R]]]] = deque()

    @cache
    def pool() -> ProcessPoolExecutor:  # Not forked: the daemon has threads, and holds locks.
        return ProcessPoolExecutor(workers, get_context("spawn"), _follow_parent)

    def started(batch: list[T], is_early: bool) -> Future[list[R]]:
        away = sum(not future.done() for _, future in held)
        if workers and (is_early or away < workers * _BATCHES_A_WORKER):
            with suppress(BrokenExecutor, OSError, NotImplementedError):
                return pool().submit(_each, work, batch)
        here: Future[list[R]] = Future()
        here.set_result(_each(work, batch))
        return here

    def oldest() -> list[R]:
        batch, future = held.popleft()
        return _each(work, batch) if future.exception() else future.result()

    rest, usual = iter(things), sys.getswitchinterval()
    sys.setswitchinterval(usual / 20)  # A worker waits for a thread of ours to take its results.
    try:
        for number, batch in enumerate(iter(lambda: list(islice(rest, _BATCH)), []), 1):
            held.append((batch, started(batch, number <= _HEAD_START)))
            if number == _HEAD_START:
                meanwhile()
            while held and (held[0][1].done() or len(held) > _MOST_BATCHES_HELD):
                yield from oldest()
        while held:
            yield from oldest()
    finally:
        sys.setswitchinterval(usual)
        if pool.cache_info().currsize:
            pool().shutdown(wait=False, cancel_futures=True)


def _each(work: Callable[[T], R], batch: list[T]) -> list[R]:
    return list(map(work, batch))


def _follow_parent() -> None:
    """Ctrl-C is for the parent to answer, and a worker must not outlive it."""

    def watch() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    gc.set_threshold(20_000)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
