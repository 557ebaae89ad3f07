"""Routes that check access before they read a byte of the body."""

import time
from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.routing import APIRoute

from thirtysix.api.auth import Access, authenticate, check_access
from thirtysix.api.context import context_of
from thirtysix.api.http.bodies import parse_json, read_body


class _ReadRequest(Request):
    """Hands FastAPI a body that has been read and parsed already."""

    raw = b""
    parsed: Any = None

    async def body(self) -> bytes:
        return self.raw

    async def json(self) -> Any:
        return self.parsed


class GuardedRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handler = super().get_route_handler()
        access = Access((self.openapi_extra or {})["x-access"])

        async def guarded(original: Request) -> Response:
            request = _ReadRequest(original.scope, original.receive)
            await _admit(request, access)
            if self.body_field is not None:
                request.raw = await read_body(request.receive, _header(request, "content-length"))
                if request.raw:
                    request.parsed = parse_json(request.raw, _header(request, "content-type"))
            return await handler(request)

        return guarded


def router(tag: str) -> APIRouter:
    return APIRouter(route_class=GuardedRoute, tags=[tag])


def _header(request: Request, name: str) -> bytes:
    return request.headers.get(name, "").encode("latin-1")


async def _admit(request: Request, access: Access) -> None:
    if access is Access.PROBE:
        return
    context = context_of(request)
    if access is Access.PUBLIC:
        context.rate.take(request.client.host if request.client else "", time.monotonic())
        return
    caller = request.state.caller = await authenticate(context, _header(request, "authorization"))
    await context.service.history.check_not_revoked(caller)
    check_access(caller, access, request.path_params.get("player"))
