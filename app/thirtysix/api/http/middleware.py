"""What every request passes first: its id, the bound on load, metrics and the log."""

import logging
import re
import time
from functools import cache
from itertools import count
from secrets import token_hex

from prometheus_client import Counter, Histogram
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from thirtysix.api.http.logs import RequestLog
from thirtysix.api.problems import internal_problem, problem
from thirtysix.engine import metrics
from thirtysix.rules.refusals import Unavailable

log = logging.getLogger(__name__)

MAX_IN_FLIGHT = 1024
# An overload is when the operator most needs these.
_ALWAYS_ANSWERED = ("/healthz", "/metrics")

_GIVEN_ID = re.compile(rb"[\w.:/+=-]{1,128}")


@cache
def _meters(operation: str, status: int) -> tuple[Counter, Histogram]:
    return metrics.REQUESTS.labels(operation, status), metrics.REQUEST_SECONDS.labels(operation)


class Middleware:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._log = RequestLog()
        self._id_prefix = token_hex(6).encode()
        self._ids = count(1)
        self._in_flight = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            self._log.flush()
            return
        began = time.perf_counter()
        request_id = self._request_id(scope)
        answered = False
        load = 1

        async def observed_send(message: Message) -> None:
            nonlocal answered, load
            if message["type"] == "http.response.start":
                answered = True
                message["headers"] = [*message.get("headers", ()), (b"x-request-id", request_id)]
                operation = self._record(scope, request_id, message["status"], began)
                if operation == "stream_events":  # these have a bound of their own
                    self._in_flight, load = self._in_flight - 1, 0
            await send(message)

        self._in_flight += 1
        try:
            if self._in_flight > MAX_IN_FLIGHT and scope["path"] not in _ALWAYS_ANSWERED:
                overloaded = problem(Unavailable("the service is overloaded"))
                await overloaded(scope, receive, observed_send)
            else:
                await self._app(scope, receive, observed_send)
        except ClientDisconnect:
            pass
        except Exception:
            log.exception("a request failed", extra={"request_id": request_id.decode()})
            if not answered:
                await internal_problem()(scope, receive, observed_send)
        finally:
            self._in_flight -= load

    def _request_id(self, scope: Scope) -> bytes:
        for name, value in scope["headers"]:
            if name == b"x-request-id" and _GIVEN_ID.fullmatch(value):
                return bytes(value)
        return b"%b-%d" % (self._id_prefix, next(self._ids))

    def _record(self, scope: Scope, request_id: bytes, status: int, began: float) -> str:
        seconds = time.perf_counter() - began
        # Never the path: its values are users' text, and would make labels without bound.
        operation: str = scope.get("operation") or getattr(scope.get("route"), "name", "other")
        requests, latency = _meters(operation, status)
        requests.inc()
        latency.observe(seconds)
        if self._log.enabled:
            client = scope.get("client") or ("",)
            self._log.add(request_id.decode(), operation, status, seconds, client[0])
        return operation
