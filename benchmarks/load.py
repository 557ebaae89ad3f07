"""A closed-loop load on a loopback port, light enough not to be what is measured."""

import asyncio
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import cast

import httptools
import orjson
import uvloop

TEN_BETS = [
    {"key": key, "stake": 100}
    for key in (
        *("n:17", "n:0", "sp:16-17", "st:4-5-6", "co:25-26-28-29"),
        *("sl:31-32-33-34-35-36", "dz:2", "col:3", "ev:red", "ev:odd"),
    )
]


@dataclass
class Run:
    seconds: float = 0
    latencies: list[float] = field(default_factory=list)
    bodies: list[bytes] = field(default_factory=list)
    statuses: set[int] = field(default_factory=set)

    @property
    def rate(self) -> float:
        return len(self.latencies) / self.seconds

    def percentile_ms(self, share: float) -> float:
        return 1000 * sorted(self.latencies)[int(share * len(self.latencies))]


def request(method: str, path: str, token: str, body: object = None, key: str = "") -> bytes:
    content = b"" if body is None else orjson.dumps(body)
    head = f"{method} {path} HTTP/1.1\r\nhost: localhost\r\nauthorization: Bearer {token}\r\n"
    if key:
        head += f"idempotency-key: {key}\r\n"
    head += f"content-type: application/json\r\ncontent-length: {len(content)}\r\n\r\n"
    return head.encode() + content


class _Connection(asyncio.Protocol):
    """Sends the next request as each reply ends. Any reply but a 2xx fails the run."""

    def __init__(self, take: Callable[[], bytes | None], run: Run, keep_bodies: bool) -> None:
        self.done = asyncio.get_running_loop().create_future()
        self._take, self._run, self._keep_bodies = take, run, keep_bodies
        self._received = b""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast("asyncio.Transport", transport)

    def send(self) -> None:
        if (data := self._take()) is None:
            self.done.set_result(None)
            self._transport.close()
        else:
            self._sent_at = time.perf_counter()
            self._transport.write(data)

    def data_received(self, data: bytes) -> None:
        reply = self._received = self._received + data
        if (body_at := reply.find(b"\r\n\r\n") + 4) < 4:
            return
        length_at = reply.index(b"content-length: ") + 16
        if len(reply) < body_at + int(reply[length_at : reply.index(b"\r", length_at)]):
            return
        self._run.latencies.append(time.perf_counter() - self._sent_at)
        self._received = b""
        if self._keep_bodies:
            self._run.bodies.append(reply[body_at:])
        if reply.startswith(b"HTTP/1.1 2"):
            self.send()
        else:
            self.done.set_exception(RuntimeError(reply.decode()))

    def connection_lost(self, exc: Exception | None) -> None:
        if not self.done.done():
            self.done.set_exception(ConnectionError("the server hung up"))


class _Drain(_Connection):
    """Takes any status, and replies that are large or chunked, without keeping them."""

    def __init__(self, take: Callable[[], bytes | None], run: Run, keep_bodies: bool) -> None:
        super().__init__(take, run, keep_bodies)
        self._parser = httptools.HttpResponseParser(self)

    def data_received(self, data: bytes) -> None:
        self._parser.feed_data(data)

    def on_message_complete(self) -> None:
        self._run.latencies.append(time.perf_counter() - self._sent_at)
        self._run.statuses.add(self._parser.get_status_code())
        self.send()


async def load(
    port: int,
    requests: Iterator[bytes],
    going: Callable[[], bool],
    connections: int = 64,
    keep_bodies: bool = False,
    any_status: bool = False,
) -> Run:
    run, kind = Run(), _Drain if any_status else _Connection

    def connection() -> _Connection:
        return kind(lambda: next(requests, None) if going() else None, run, keep_bodies)

    loop = asyncio.get_running_loop()
    pairs = [
        await loop.create_connection(connection, "127.0.0.1", port) for _ in range(connections)
    ]
    began = time.perf_counter()
    for _, protocol in pairs:
        protocol.send()
    await asyncio.gather(*(protocol.done for _, protocol in pairs))
    run.seconds = time.perf_counter() - began
    return run


def within(seconds: float) -> Callable[[], bool]:
    deadline = time.monotonic() + seconds
    return lambda: time.monotonic() < deadline


def run_load(
    port: int,
    requests: Iterator[bytes],
    seconds: float = 1800,
    connections: int = 64,
    keep_bodies: bool = False,
) -> Run:
    """Until the requests or the time run out."""
    return uvloop.run(load(port, requests, within(seconds), connections, keep_bodies))
