"""uvicorn's HTTP protocol, with bounds on what clients can hold, and problems for its errors."""

import asyncio
from http import HTTPStatus
from typing import ClassVar

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from thirtysix.api.problems import problem
from thirtysix.rules.refusals import Code, Refusal, Unavailable

MAX_HEAD = 64 * 1024
MAX_CONNECTIONS = 8192
# Of replies that clients have yet to read, over all connections.
MAX_UNSENT = 64 * 1024 * 1024
# How long a client may take over its headers, or read nothing; and the same during a shutdown.
STALL_SECONDS = 30
STOPPING_STALL_SECONDS = 4
_WATCH_SECONDS = 2.0


class Protocol(HttpToolsProtocol):
    _head_bytes = 0
    _in_body = False
    _stopping = False
    _stalled = 0.0
    _unsent = 0
    _watcher: asyncio.TimerHandle
    # The connections whose clients read more slowly than they are written to, oldest first.
    _behind: ClassVar[dict["Protocol", int]] = {}

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._watcher = self.loop.call_later(_WATCH_SECONDS, self._watch)
        if len(self.connections) > MAX_CONNECTIONS:
            self._refuse(Unavailable("there are too many connections"))

    def connection_lost(self, exc: Exception | None) -> None:
        self._watcher.cancel()
        self._behind.pop(self, None)
        super().connection_lost(exc)

    def pause_writing(self) -> None:
        super().pause_writing()
        behind = self._behind
        behind[self] = self.transport.get_write_buffer_size()
        while len(behind) > 1 and sum(behind.values()) > MAX_UNSENT:
            oldest = next(iter(behind))
            del behind[oldest]
            oldest.transport.abort()

    def resume_writing(self) -> None:
        self._behind.pop(self, None)
        self._stalled = 0
        super().resume_writing()

    def shutdown(self) -> None:
        self._stopping = True
        super().shutdown()

    def _watch(self) -> None:
        """uvicorn times a connection only between one reply and the next request's first byte."""
        unsent, before = self.transport.get_write_buffer_size(), self._unsent
        answered = self.cycle is None or self.cycle.response_complete
        half_asked = answered and not unsent and self.timeout_keep_alive_task is None
        self._unsent = unsent
        self._stalled = self._stalled + _WATCH_SECONDS if half_asked or 0 < before <= unsent else 0
        if self._stalled >= (STOPPING_STALL_SECONDS if self._stopping else STALL_SECONDS):
            self.transport.abort()
        else:
            self._watcher = self.loop.call_later(_WATCH_SECONDS, self._watch)

    def data_received(self, data: bytes) -> None:
        if not self._in_body:
            self._head_bytes += len(data)
        super().data_received(data)
        # httptools would buffer an unfinished header without end.
        if self._head_bytes > MAX_HEAD and not self.transport.is_closing():
            self._refuse(Refusal(Code.TOO_LARGE, f"headers may be at most {MAX_HEAD} bytes"))

    def on_headers_complete(self) -> None:
        self._head_bytes, self._in_body, self._stalled = 0, True, 0
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._in_body = False
        super().on_message_complete()

    def send_400_response(self, msg: str) -> None:
        detail = "this is not valid HTTP/1.1: look for a space or control character in the request"
        self._refuse(Refusal(Code.MALFORMED_HTTP, detail))

    def _refuse(self, refusal: Refusal) -> None:
        response = problem(refusal, {"Connection": "close"})
        status = HTTPStatus(response.status_code)
        head = [f"HTTP/1.1 {status.value} {status.phrase}".encode()]
        head += [name + b": " + value for name, value in response.raw_headers]
        self.transport.write(b"\r\n".join([*head, b"", bytes(response.body)]))
        self.transport.close()
