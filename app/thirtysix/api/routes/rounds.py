"""Shared rounds and their hash chains."""

from collections.abc import AsyncIterator
from typing import Annotated

import orjson
from fastapi import Depends, Path, Request, Response

from thirtysix.api.auth import Access, open_to
from thirtysix.api.context import Engine, RoundNumber, TableName, caller_of, json
from thirtysix.api.guarded_route import costly, router
from thirtysix.api.http.streamed import Streamed, used_up
from thirtysix.api.paging import Paged
from thirtysix.api.requests.play import SaltRequest
from thirtysix.engine.rounds import queries
from thirtysix.replies import Chain, Page, Round
from thirtysix.replies.beacon import Seal
from thirtysix.rules.refusals import Code

routes = router("rounds")


async def _any_table(table: Annotated[str, Path(examples=["european"])], engine: Engine) -> str:
    """A removed table's past stays open to all."""
    table_set = engine.store.table_set
    if table not in table_set.tables and not await queries.latest(engine.store, table):
        table_set.table(table)
    return table


AnyTable = Annotated[str, Depends(_any_table)]


@routes.get(
    "/v1/tables/{table}/rounds", response_model=Page[Round], openapi_extra=open_to(Access.PUBLIC)
)
async def list_rounds(table: AnyTable, paging: Paged, engine: Engine) -> Response:
    """The table's rounds, newest first."""
    rows = await queries.page(engine.store, table, paging.beyond, paging.fetch)
    return paging.page(rows, lambda round: round.number, lambda round: round.shown())


@routes.get(
    "/v1/tables/{table}/rounds/current", response_model=Round, openapi_extra=open_to(Access.PUBLIC)
)
async def get_current_round(table: TableName, engine: Engine) -> Response:
    """The round that is taking slips or, at a beacon table, the one that has yet to settle."""
    return json((await queries.current(engine.store, table)).shown())


@routes.get(
    "/v1/tables/{table}/rounds/{number}", response_model=Round, openapi_extra=open_to(Access.PUBLIC)
)
async def get_round(table: AnyTable, number: RoundNumber, engine: Engine) -> Response:
    """One round. Once it is settled, `/v1/verify` checks it like any spin."""
    return json((await queries.find(engine.store, table, number)).shown())


@routes.get(
    "/v1/tables/{table}/rounds/{number}/seal",
    response_model=Seal,
    openapi_extra=open_to(Access.PUBLIC),
)
@costly
async def get_seal(table: AnyTable, number: RoundNumber, engine: Engine) -> Response:
    """A closed beacon round's seal, and the hash of each slip receipt that it covers."""
    seal = await queries.seal(engine.store, table, number)

    async def body() -> AsyncIterator[bytes]:
        yield b'{"seal":%b,"receipts":[' % orjson.dumps(seal)
        comma = b""
        async for hashes in queries.sealed_slips(engine.store, table, number):
            yield comma + used_up(hashes, orjson.dumps)[1:-1]
            comma = b","
        yield b"]}"

    return Streamed(body(), media_type="application/json")


@routes.post(
    "/v1/tables/{table}/rounds/{number}/spin",
    response_model=Round,
    openapi_extra=open_to(Access.ADMIN, Code.ROUND_CLOSED, Code.BEACON_PENDING),
)
async def spin_round(
    request: Request, table: AnyTable, number: RoundNumber, engine: Engine
) -> Response:
    """Close the round now and settle everyone in it. A repeat gives the same round."""
    return json((await engine.scheduler.spin(table, number, caller_of(request))).shown())


@routes.get(
    "/v1/tables/{table}/chains", response_model=Page[Chain], openapi_extra=open_to(Access.PUBLIC)
)
async def list_chains(table: AnyTable, paging: Paged, engine: Engine) -> Response:
    """The table's hash chains. The first is the next one, which has not started."""
    rows = await queries.chain_page(engine.store, table, paging.beyond, paging.fetch)
    return paging.page(rows, lambda chain: chain.number, lambda chain: chain.shown())


@routes.post(
    "/v1/tables/{table}/chains",
    status_code=201,
    response_model=Chain,
    openapi_extra=open_to(Access.ADMIN, Code.CHAIN_CHANGED),
)
async def salt_chain(
    request: Request, table: TableName, form: SaltRequest, engine: Engine
) -> Response:
    """Salt the next chain with a public value that came after it. It starts with the next round."""
    chain = await engine.scheduler.salt(
        caller_of(request), table, form.commitment, form.salt, form.salt_source
    )
    return json(chain.shown(), 201)
