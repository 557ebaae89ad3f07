"""Roulette settlement over HTTP. The client and its errors are the public Python names."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from thirtysix.client import (
        AsyncClient,
        Cheated,
        Client,
        Conflict,
        Denied,
        Error,
        Invalid,
        NotFound,
        OutcomeUnknown,
        Refused,
        Unavailable,
    )
else:

    def __getattr__(name: str) -> object:
        # On first use, so that the command line does not wait for httpx and pydantic.
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from thirtysix import client

        return getattr(client, name)

    def __dir__() -> list[str]:
        return __all__


__all__ = [
    "AsyncClient",
    "Cheated",
    "Client",
    "Conflict",
    "Denied",
    "Error",
    "Invalid",
    "NotFound",
    "OutcomeUnknown",
    "Refused",
    "Unavailable",
]
