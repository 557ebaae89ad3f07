"""A player's journal, by the page or whole as a proof file."""

from dataclasses import replace
from typing import Annotated

import orjson
from fastapi import Query, Request, Response
from fastapi.responses import StreamingResponse

from thirtysix.api.auth import Access, open_to
from thirtysix.api.context import Engine, PlayerId
from thirtysix.api.guarded_route import router
from thirtysix.api.paging import Paged
from thirtysix.engine.history import Listing
from thirtysix.replies import Entry, Page
from thirtysix.rules.bets import MAX_MONEY

routes = router("journal")


class _ProofFile(StreamingResponse):
    media_type = "application/x-ndjson"


@routes.get(
    "/v1/players/{player}/journal",
    response_model=Page[Entry],
    openapi_extra=open_to(Access.OWN_READ),
)
async def list_entries(
    player: PlayerId,
    paging: Paged,
    engine: Engine,
    after: Annotated[
        int | None, Query(ge=0, le=MAX_MONEY, description="Those after this `seq`, oldest first.")
    ] = None,
    idempotency_key: Annotated[
        str | None, Query(min_length=1, max_length=255, description="Those made with this key.")
    ] = None,
) -> Response:
    """Every change to the player, newest first."""
    history = engine.history
    await history.player(player)
    if after is not None and not paging.ascending:
        paging = replace(paging, cursor=f"a{after}")
    cut = False
    if idempotency_key is None:
        listing: Listing = "oldest" if paging.ascending else "newest"
        rows, cut = await history.light_page(player, listing, paging.beyond, paging.fetch)
    elif paging.ascending:
        rows = await history.by_idempotency_key(player, idempotency_key)
        rows = [entry for entry in rows if entry.seq > paging.beyond]
    else:
        rows = await history.by_idempotency_key(player, idempotency_key)
        rows = [entry for entry in reversed(rows) if entry.seq < paging.beyond]
    return paging.page(rows, lambda e: e.seq, lambda e: orjson.Fragment(history.json(e)), cut)


@routes.get(
    "/v1/players/{player}/proof",
    status_code=200,
    response_class=_ProofFile,
    # Client generators know no JSON Lines, and would drop the body.
    responses={200: {"content": {"text/plain": {"schema": {"type": "string"}}}}},
    openapi_extra=open_to(Access.OWN_READ),
)
async def get_proof(request: Request, player: PlayerId, engine: Engine) -> Response:
    """The whole journal as JSON Lines, for `thirtysix verify` or any other checker."""
    account = await engine.history.player(player)
    signer = await engine.store.signer()
    # A player id holds nothing that could end the quotes or the header.
    headers = {"Content-Disposition": f'attachment; filename="proof-{account.id}.jsonl"'}
    media_type = "text/plain" if request.headers.get("accept") == "text/plain" else None
    return _ProofFile(engine.history.proof(account, signer), headers=headers, media_type=media_type)
