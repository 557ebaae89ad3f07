"""What every pool of worker processes needs: the server's, the checker's and the simulator's."""

import os
import threading
from collections.abc import Callable
from multiprocessing import parent_process


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def end_with_parent(end: Callable[[], object] = lambda: os._exit(1)) -> None:
    """In a worker, call `end` once its parent has gone. A killed parent stops no worker itself."""
    if parent := parent_process():

        def follow() -> None:
            parent.join()
            end()

        threading.Thread(target=follow, daemon=True).start()
