"""Playing a plan's batches on several cores, with results in the order of the samples."""

import mmap
import multiprocessing
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import (
    BrokenExecutor,
    Executor,
    Future,
    ProcessPoolExecutor,
    ThreadPoolExecutor,
    wait,
)
from contextlib import contextmanager
from itertools import islice
from typing import NamedTuple

import numpy as np

from thirtysix.processes import end_with_parent
from thirtysix.sim.engine import Engine
from thirtysix.sim.errors import SimulationError
from thirtysix.sim.plan import CHARTED_SAMPLES, Plan

_BATCHES_AHEAD = 4  # for each core
_SECONDS_BETWEEN_REPORTS = 0.1


class Played(NamedTuple):
    samples: range
    rows: np.ndarray
    paths: np.ndarray


Batches = Generator[Played, None, None]


def play_batch(
    engine: Engine, plan: Plan, samples: range, on_pause: Callable[[int], object]
) -> Played:
    position, end = 0, len(samples) * plan.rounds
    while position < end:
        goal = min(position + engine.rounds_between_pauses, end)
        position = engine.advance(samples.start, position, goal)
        on_pause(position)
    charted = len(range(samples.start, min(samples.stop, CHARTED_SAMPLES)))
    paths = engine.paths().reshape(-1, len(plan.checkpoints))[:charted] if charted else np.empty(0)
    return Played(samples, engine.rows()[: len(samples)], paths)


def play_here(engine: Engine, plan: Plan, on_progress: Callable[[float], None]) -> Batches:
    for samples in plan.batches():

        def on_pause(position: int, first: int = samples.start) -> None:
            on_progress((first + position / plan.rounds) / plan.samples)

        yield play_batch(engine, plan, samples, on_pause)


def can_fork() -> bool:
    """A fork takes a user's classes along unpickled. It is safe on Linux, with no other thread."""
    return sys.platform == "linux" and threading.active_count() == 1


class _Stopped(Exception):
    pass


class _Crew:
    """What the workers share. The board is shared memory, so forked workers see it too."""

    def __init__(self, new_engine: Callable[[], Engine], plan: Plan, slots: int) -> None:
        self.plan = plan
        self._new_engine = new_engine
        self._own = threading.local()
        board = np.frombuffer(mmap.mmap(-1, 8 * (slots + 1)), dtype=np.int64)
        self.stop, self.positions = board[:1], board[1:]

    def play(self, samples: range, slot: int) -> Played:
        def on_pause(position: int) -> None:
            self.positions[slot] = position
            if self.stop[0]:
                raise _Stopped

        if not hasattr(self._own, "engine"):
            self._own.engine = self._new_engine()
        return play_batch(self._own.engine, self.plan, samples, on_pause)


_forked_crew: list[_Crew] = []


def _join_crew(crew: _Crew) -> None:
    _forked_crew.append(crew)
    end_with_parent()


def _fork_workers(pool: Executor) -> None:
    """Ctrl-C is the parent's to handle, so the workers are born with it blocked."""
    usual = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        pool.submit(int)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, usual)


def _play_forked(samples: range, slot: int) -> Played:
    return _forked_crew[0].play(samples, slot)


@contextmanager
def _pool(crew: _Crew, cores: int, fork: bool) -> Iterator[Executor]:
    others = set(multiprocessing.active_children())
    pool: Executor
    if fork:
        context = multiprocessing.get_context("fork")
        pool = ProcessPoolExecutor(cores, context, initializer=_join_crew, initargs=(crew,))
    else:
        pool = ThreadPoolExecutor(cores)
    try:
        if fork:
            _fork_workers(pool)
        yield pool
    except BaseException as error:
        crew.stop[0] = 1
        for worker in set(multiprocessing.active_children()) - others:
            worker.kill()  # it may be deep in a hook that never returns
        if isinstance(error, BrokenExecutor):
            raise SimulationError("a worker process died: is memory short?") from error
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def play_on_cores(
    new_engine: Callable[[], Engine],
    plan: Plan,
    on_progress: Callable[[float], None],
    cores: int,
    fork: bool,
) -> Batches:
    """Compiled engines run in threads. CPython's need processes, and so `fork`.

    Batches are taken in order, so sums and the first error do not depend on who finishes first.
    """
    slots = cores * _BATCHES_AHEAD
    crew = _Crew(new_engine, plan, slots)
    batches = enumerate(plan.batches())
    pending: deque[tuple[Future[Played], int]] = deque()
    done = 0
    with _pool(crew, cores, fork) as pool:
        while done < plan.samples:
            for number, samples in islice(batches, slots - len(pending)):
                slot = number % slots
                pending.append(
                    (pool.submit(_play_forked if fork else crew.play, samples, slot), slot)
                )
            future, slot = pending[0]
            if wait([future], _SECONDS_BETWEEN_REPORTS).done:
                pending.popleft()
                played = future.result()
                crew.positions[slot] = 0
                done += len(played.samples)
                yield played
            on_progress((done + int(crew.positions.sum()) / plan.rounds) / plan.samples)
