"""A short cut for well-formed spins, past FastAPI's routing and dependency solving.

It makes the same checks with the same code, and sends the same command. A request that fails a
check goes on to the ordinary route, which is the one place that explains why.
"""

import re
from contextlib import suppress

from fastapi import FastAPI
from pydantic import ValidationError
from starlette.types import Message, Receive, Scope, Send

from thirtysix.api.bodies import content_hash, idempotency_key, parse_json, read_body
from thirtysix.api.context import Context
from thirtysix.api.problems import problem
from thirtysix.api.requests import SpinRequest
from thirtysix.api.tokens import Bearer
from thirtysix.engine import commands
from thirtysix.engine.batch import Command
from thirtysix.engine.commands import Asker
from thirtysix.house.player import PLAYER_ID
from thirtysix.house.spin import Wager
from thirtysix.rules.refusals import Refusal

_SPINS = re.compile(f"/v1/players/({PLAYER_ID.strip('^$')})/spins")
_JSON = (b"content-type", b"application/json")
_REPLAYED = (b"idempotent-replayed", b"true")


class ExpressSpins:
    def __init__(self, app: FastAPI) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = _SPINS.fullmatch(scope["path"]) if scope.get("method") == "POST" else None
        if path is None:
            return await self._app(scope, receive, send)
        context: Context = self._app.state.context
        # Reversed, so that the first of a repeated header counts, as it does in Starlette.
        headers: dict[bytes, bytes] = dict(reversed(scope["headers"]))
        bearer = None
        with suppress(Refusal):
            bearer = context.tokens.bearer(headers.get(b"authorization", b""))
        if bearer is None or bearer.player not in (None, path[1]):
            return await self._app(scope, receive, send)

        scope["operation"] = "spin"
        try:
            body = await read_body(receive, headers.get(b"content-length", b""))
            command = _command(path[1], bearer, headers, body)
            # The writer checks that the token is not revoked.
            reply = await context.service.writer.submit(command) if command else None
        except Refusal as refusal:
            return await problem(refusal)(scope, receive, send)
        if reply is None:
            return await self._app(scope, _again(body), send)
        content = reply.json()
        reply_headers = [_JSON, (b"content-length", b"%d" % len(content))]
        if reply.replayed:
            reply_headers.append(_REPLAYED)
        await send({"type": "http.response.start", "status": 201, "headers": reply_headers})
        return await send({"type": "http.response.body", "body": content})


def _command(
    player: str, bearer: Bearer, headers: dict[bytes, bytes], body: bytes
) -> Command | None:
    try:
        parsed = parse_json(body, headers.get(b"content-type", b""))
        form = SpinRequest.model_validate(parsed)
        header = headers.get(b"idempotency-key")
        key = None if header is None else idempotency_key(header.decode("latin-1"))
    except (Refusal, ValidationError):
        return None
    asker = Asker(player, bearer.token_epoch, key, content_hash(parsed) if key else None)
    return commands.spin(asker, Wager(form.table, form.bets, form.nonce, form.commitment))


def _again(body: bytes) -> Receive:
    async def receive() -> Message:
        return {"type": "http.request", "body": body}

    return receive
