"""An engine in a process of its own, which dies inside the transaction of a step's nth call."""

import asyncio
import multiprocessing
import os
import signal

from thirtysix.engine.rounds import lifecycle
from thirtysix.engine.service import running


def _run(location, secret, options, name, calls_left):
    step = getattr(lifecycle, name)

    async def fatal(*args, **named):
        nonlocal calls_left
        result = await step(*args, **named)
        if not (calls_left := calls_left - 1):
            os.kill(os.getpid(), signal.SIGKILL)
        return result

    async def serve():
        async with running(location, secret, options):
            await asyncio.sleep(90)

    lifecycle.STEP = 2
    setattr(lifecycle, name, fatal)
    asyncio.run(serve())


def crash(*args):
    # Forked from a process that has the imports behind it, which is most of a start.
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__, "thirtysix.engine.beacon.relays"])
    (process := context.Process(target=_run, args=args)).start()
    process.join()
    assert process.exitcode == -signal.SIGKILL
