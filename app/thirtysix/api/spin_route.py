"""The one handler of `POST /v1/players/{player}/spins`.

It is plain ASGI, since FastAPI's routing and dependency solving would cost more than the spin.
"""

import re
from typing import Any

from fastapi import FastAPI
from pydantic import ValidationError
from starlette.types import Receive, Scope, Send

from thirtysix.api.auth import Access, authenticate, check_access
from thirtysix.api.context import Context
from thirtysix.api.http.bodies import content_hash, idempotency_key, parse_json, read_body
from thirtysix.api.problems import invalid, problem
from thirtysix.api.requests.play import SpinRequest
from thirtysix.engine.batch import Envelope, Reply
from thirtysix.house.spin import Wager
from thirtysix.rules.refusals import Refusal

PATH, ACCESS = "/v1/players/{player}/spins", Access.OWN_PLAY

_player_in = re.compile(PATH.format(player="([^/]+)")).fullmatch
_JSON = (b"content-type", b"application/json")
_REPLAYED = (b"idempotent-replayed", b"true")


class SpinRoute:
    """Every other request goes on to `app`."""

    def __init__(self, app: FastAPI) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = _player_in(scope["path"]) if scope.get("method") == "POST" else None
        if path is None:
            return await self._app(scope, receive, send)
        scope["operation"] = "spin"
        try:
            reply = await _spin(self._app.state.context, path[1], scope, receive)
        except Refusal as refusal:
            return await problem(refusal)(scope, receive, send)
        content = reply.json()
        headers = [_JSON, (b"content-length", b"%d" % len(content))]
        if reply.replayed:
            headers.append(_REPLAYED)
        await send({"type": "http.response.start", "status": 201, "headers": headers})
        return await send({"type": "http.response.body", "body": content})


async def _spin(context: Context, player: str, scope: Scope, receive: Receive) -> Reply:
    # Reversed, so that the first of a repeated header counts, as it does in Starlette.
    headers: dict[bytes, bytes] = dict(reversed(scope["headers"]))
    caller = await authenticate(context, headers.get(b"authorization", b""))
    try:
        check_access(caller, ACCESS, player)
        body = await read_body(receive, headers.get(b"content-length", b""))
        parsed = parse_json(body, headers.get(b"content-type", b"")) if body else None
        form = _form(parsed)
        header = headers.get(b"idempotency-key")
        key = None if header is None else idempotency_key(header.decode("latin-1"))
    except Refusal:
        # A spin that gets further is checked by the writer, which reads the player anyway.
        await context.service.history.check_not_revoked(caller)
        raise
    envelope = Envelope(caller, player, key, content_hash(parsed) if key else None)
    wager = Wager(
        form.table,
        form.bets,
        form.nonce,
        form.commitment,
        form.rules.rules().raw if form.rules else None,
    )
    return await context.service.betting.spin(envelope, wager)


def _form(parsed: Any) -> SpinRequest:
    if parsed is None:
        raise invalid([{"loc": ["body"], "type": "missing", "msg": ""}])
    try:
        return SpinRequest.model_validate(parsed)
    except ValidationError as error:
        raise invalid({**e, "loc": ["body", *e["loc"]]} for e in error.errors()) from None
