"""How work is put down to the request that asked for it."""

import time
from collections.abc import Callable
from contextvars import ContextVar
from typing import ParamSpec, Protocol, TypeVar

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


class Meter(Protocol):
    def charge(self, seconds: float) -> None: ...

    async def give_way(self) -> None: ...


# Plain spins, commands and the service's own tasks have none.
current: ContextVar[Meter | None] = ContextVar("meter", default=None)


def charged(meter: Meter, work: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """For work that another task, such as the writer, will do on the request's behalf."""

    def timed(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Result:
        began = time.thread_time()
        try:
            return work(*args, **kwargs)
        finally:
            meter.charge(time.thread_time() - began)

    return timed


async def give_way() -> None:
    """Between the steps of a long read, wait for the next turn. Never call it under a lock."""
    if meter := current.get():
        await meter.give_way()
