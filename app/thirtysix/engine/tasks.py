"""Tasks that the process cannot do without."""

import asyncio
import logging
import os
from collections.abc import Coroutine
from typing import Any

log = logging.getLogger(__name__)


def standing(name: str, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
    """If it fails, the process exits: otherwise it would look healthy while requests hang."""
    task = asyncio.create_task(work, name=name)
    task.add_done_callback(_exit_if_failed)
    return task


def _exit_if_failed(task: asyncio.Task[None]) -> None:
    if not task.cancelled() and (error := task.exception()):
        log.error("a standing task died", exc_info=error, extra={"task": task.get_name()})
        # At once, as a kill would: a clean stop would wait for what that task was to finish.
        os._exit(1)
