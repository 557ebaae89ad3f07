"""Who may call a route. One declaration both guards the route and documents it."""

import re
import time
from collections.abc import Callable, Coroutine
from enum import Enum
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.routing import APIRoute

from thirtysix.api.context import context_of
from thirtysix.api.http.bodies import parse_json, read_body
from thirtysix.engine.batch import no_player
from thirtysix.engine.caller import Caller
from thirtysix.house.player import PLAYER_ID
from thirtysix.rules.refusals import Code, Refusal

_is_player_id = re.compile(PLAYER_ID).fullmatch


class Access(Enum):
    PROBE = "probe"  # anyone, and never rate limited
    PUBLIC = "public"
    PLAYER = "player"  # that player's token, or the operator
    OPERATOR = "operator"


def open_to(access: Access, *refusals: Code) -> dict[str, Any]:
    """A route's `openapi_extra`: its callers, and its refusals beyond those of every such route."""
    return {"x-access": access.value, "x-refusals": [code.value for code in refusals]}


class _ReadRequest(Request):
    """Hands FastAPI a body that has been read and parsed already."""

    raw = b""
    parsed: Any = None

    async def body(self) -> bytes:
        return self.raw

    async def json(self) -> Any:
        return self.parsed


class GuardedRoute(APIRoute):
    """Checks access before it reads a byte of the body."""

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
    caller = request.state.caller = context.tokens.caller(_header(request, "authorization"))
    await context.service.history.check_not_revoked(caller)
    check_access(caller, access, request.path_params.get("player"))


def check_access(caller: Caller, access: Access, about: str | None) -> None:
    """`about` is the player that the path names."""
    if caller.role == "player":
        if access is Access.OPERATOR:
            raise Refusal(Code.FORBIDDEN, "only the operator key may do this")
        if about != caller.name:
            raise Refusal(Code.FORBIDDEN, f"this token reaches only player {caller.name}")
    elif about is not None and not _is_player_id(about):
        raise no_player(about)
