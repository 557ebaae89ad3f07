"""The client's logic does no I/O: it is written as flows, generators that yield these steps.

A runner carries each step out, by blocking or by awaiting, and sends the answer back.
"""

from collections.abc import Generator, Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeAlias, TypeVar

import httpx

_T = TypeVar("_T")
_Item_co = TypeVar("_Item_co", covariant=True)


@dataclass(frozen=True)
class Send:
    """Answered by the response, or by the httpx.RequestError that came instead.

    With `stream`, a successful response's body is left for Read.
    """

    method: str
    url: str
    headers: Mapping[str, str]
    content: bytes | None
    timeout: httpx.Timeout
    stream: bool

    def request(self, http: httpx.Client | httpx.AsyncClient) -> httpx.Request:
        return http.build_request(
            self.method, self.url, headers=self.headers, content=self.content, timeout=self.timeout
        )


class Read:
    """Answered by the stream's next bytes, by None at its end, or by an httpx.RequestError."""


@dataclass(frozen=True)
class Pause:
    seconds: float


@dataclass(frozen=True)
class Emit(Generic[_Item_co]):
    """Hands an item to the caller."""

    item: _Item_co


Step: TypeAlias = Send | Read | Pause
Flow: TypeAlias = Generator[Step, Any, _T]
Stream: TypeAlias = Generator[Step | Emit[_T], Any, None]
