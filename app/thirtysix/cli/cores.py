"""Spreading pure work over the machine's cores, in order and in bounded memory."""

import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from multiprocessing import get_context
from typing import Self, TypeVar

_Job = TypeVar("_Job")
_Result = TypeVar("_Result")

# Starting processes costs more than this many jobs, so short work never starts any.
_JOBS_BEFORE_SPREADING = 16


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return min(os.cpu_count() or 1, 61)  # the most that a pool can have on Windows


class Cores:
    def __init__(self, count: int | None = None) -> None:
        self._count = count or usable_cores()
        self._done_here = 0
        self._pool: ProcessPoolExecutor | None = None

    def map(self, work: Callable[[_Job], _Result], jobs: Iterable[_Job]) -> Iterator[_Result]:
        """Unlike a pool's own `map`, this reads only a few jobs ahead."""
        running: deque[Future[_Result]] = deque()
        for job in jobs:
            if self._count == 1 or self._done_here < _JOBS_BEFORE_SPREADING:
                self._done_here += 1
                yield work(job)
                continue
            running.append(self._started().submit(work, job))
            if len(running) > 2 * self._count:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()

    def _started(self) -> ProcessPoolExecutor:
        if self._pool is None:
            # Spawned, as a fork would copy the progress bar's thread and its locks.
            self._pool = ProcessPoolExecutor(
                self._count, get_context("spawn"), signal.signal, (signal.SIGINT, signal.SIG_IGN)
            )
        return self._pool

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._pool is not None:
            self._pool.shutdown(cancel_futures=True)
