"""What the terminal shows during a run: progress, notices and events."""

import logging
import re
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn
from rich.text import Text

from thirtysix.sim.errors import SimulationError
from thirtysix.sim.events import Event
from thirtysix.sim.report.wording import printable

_SECONDS_BETWEEN_FRAMES = 0.1
_SECONDS_BETWEEN_LINES = 3.0


class _Notices(logging.Handler):
    def __init__(self, console: Console) -> None:
        super().__init__()
        self._console = console

    def emit(self, record: logging.LogRecord) -> None:
        self._console.print(Text(f"thirtysix: {printable(record.getMessage())}"), soft_wrap=True)


@contextmanager
def showing_notices(console: Console) -> Iterator[None]:
    logger, handler = logging.getLogger("thirtysix.sim"), _Notices(console)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)


@contextmanager
def showing_progress(console: Console) -> Iterator[Callable[[str, float], None]]:
    """A bar on a terminal. In a log, a line now and then, and nothing for a short run."""
    if not console.is_interactive:
        yield _Lines(console).show
        return
    columns = (TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn())
    # No thread refreshes the bar: workers could not be forked beside one.
    with Progress(
        *columns,
        TimeRemainingColumn(),
        console=console,
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
    ) as progress:
        yield _Bar(progress).show


class _Bar:
    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._task = progress.add_task("", total=1, visible=False)
        self._doing = ""
        self._due = 0.0

    def show(self, doing: str, share: float) -> None:
        if doing != self._doing:
            self._progress.reset(self._task, description=printable(doing), visible=True)
            self._doing = doing
        if time.monotonic() >= self._due:
            self._progress.update(self._task, completed=share, refresh=True)
            self._due = time.monotonic() + _SECONDS_BETWEEN_FRAMES


class _Lines:
    def __init__(self, console: Console) -> None:
        self._console = console
        self._doing = ""
        self._due = 0.0

    def show(self, doing: str, share: float) -> None:
        if doing == self._doing:
            if time.monotonic() < self._due:
                return
            self._console.print(Text(f"{printable(doing)}: {share:.0%}"), soft_wrap=True)
        self._doing, self._due = doing, time.monotonic() + _SECONDS_BETWEEN_LINES


def event_printer(patterns: Sequence[str]) -> Callable[[Event], None]:
    """Prints the events in which any of the patterns is found; with no pattern, all of them."""
    wanted = list(map(_compiled, patterns))

    def print_event(event: Event) -> None:
        if not wanted or any(pattern.search(event.text) for pattern in wanted):
            line = f"{event.strategy}  sample {event.sample}  round {event.round}  {event.text}"
            sys.stdout.write(f"{line if line.isprintable() else printable(line)}\n")

    return print_event


def _compiled(pattern: str) -> re.Pattern[str]:
    try:
        return re.compile(pattern, re.IGNORECASE)
    except (re.error, OverflowError, RecursionError, ValueError) as error:
        raise SimulationError(
            f"--watch takes a word or a regular expression, and {pattern!r} is neither: {error}"
        ) from None
