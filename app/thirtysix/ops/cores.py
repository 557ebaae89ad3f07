"""Spreading pure work over the machine's cores, in order and in bounded memory."""

import signal
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from multiprocessing import get_context
from typing import Self, TypeVar

from thirtysix.ops.failure import Failure
from thirtysix.processes import end_with_parent, usable_cores

_Job = TypeVar("_Job")
_Result = TypeVar("_Result")

# Starting processes costs more than this many jobs, so short work never starts any.
_JOBS_BEFORE_SPREADING = 16


class Cores:
    def __init__(self, count: int | None = None) -> None:
        self._count = count or usable_cores()
        if sys.platform == "win32":
            self._count = min(self._count, 61)  # the most that a pool can have there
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
            self._pool = ProcessPoolExecutor(self._count, get_context("spawn"), _become_worker)
        return self._pool

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _type: object, error: object, _traceback: object) -> None:
        if self._pool is not None:
            self._pool.shutdown(cancel_futures=True)
        if isinstance(error, BrokenExecutor):
            # Uncaught, it would exit 1, which says that a check failed.
            raise Failure(
                "a worker process was stopped, perhaps for lack of memory: there is no verdict"
            )


def _become_worker() -> None:
    """Ctrl-C is the parent's to handle. If that is killed, its workers would wait for ever."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    end_with_parent()
