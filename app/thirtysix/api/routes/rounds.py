"""Shared rounds and their hash chains."""

import re
from typing import Annotated

from fastapi import Depends, Path, Response

from thirtysix.api.access import Access, open_to, router
from thirtysix.api.context import Engine, RoundNumber, TableName, json
from thirtysix.api.paging import Paged
from thirtysix.api.requests import SaltRequest
from thirtysix.replies import Chain, Page, Round
from thirtysix.rules.refusals import Code
from thirtysix.rules.tables import TABLE_ID
from thirtysix.store import rounds

routes = router("rounds")


async def _any_table(table: Annotated[str, Path(examples=["european"])], engine: Engine) -> str:
    """A removed table's past stays open to all."""
    pit = engine.pit
    if table not in pit.floor.tables and not (
        re.fullmatch(TABLE_ID, table) and await rounds.latest(pit.database.reader, table)
    ):
        pit.floor.table(table)
    return table


AnyTable = Annotated[str, Depends(_any_table)]


@routes.get(
    "/v1/tables/{table}/rounds", response_model=Page[Round], openapi_extra=open_to(Access.PUBLIC)
)
async def list_rounds(table: AnyTable, paging: Paged, engine: Engine) -> Response:
    """The table's rounds, newest first."""
    rows = await rounds.page(engine.pit.database.reader, table, paging.beyond, paging.fetch)
    return paging.page(rows, lambda round: round.number, lambda round: round.shown())


@routes.get(
    "/v1/tables/{table}/rounds/current", response_model=Round, openapi_extra=open_to(Access.PUBLIC)
)
async def get_current_round(table: TableName, engine: Engine) -> Response:
    """The round that is taking slips."""
    [current] = await rounds.page(engine.pit.database.reader, table, rounds.NEWEST, 1)
    return json(current.shown())


@routes.get(
    "/v1/tables/{table}/rounds/{number}", response_model=Round, openapi_extra=open_to(Access.PUBLIC)
)
async def get_round(table: AnyTable, number: RoundNumber, engine: Engine) -> Response:
    """One round. Once it is settled, `/v1/verify` checks it like any spin."""
    return json((await engine.croupier.find(table, number)).shown())


@routes.post(
    "/v1/tables/{table}/rounds/{number}/spin",
    response_model=Round,
    openapi_extra=open_to(Access.OPERATOR, Code.ROUND_CLOSED),
)
async def spin_round(table: AnyTable, number: RoundNumber, engine: Engine) -> Response:
    """Close the round now and settle everyone in it. A repeat gives the same round."""
    return json((await engine.croupier.spin(table, number)).shown())


@routes.get(
    "/v1/tables/{table}/chains", response_model=Page[Chain], openapi_extra=open_to(Access.PUBLIC)
)
async def list_chains(table: AnyTable, paging: Paged, engine: Engine) -> Response:
    """The table's hash chains. The first is the next one, which has not started."""
    rows = await rounds.chain_page(engine.pit.database.reader, table, paging.beyond, paging.fetch)
    return paging.page(rows, lambda chain: chain.number, lambda chain: chain.shown())


@routes.post(
    "/v1/tables/{table}/chains",
    status_code=201,
    response_model=Chain,
    openapi_extra=open_to(Access.OPERATOR, Code.CHAIN_CHANGED),
)
async def salt_chain(table: TableName, form: SaltRequest, engine: Engine) -> Response:
    """Salt the next chain with a public value that came after it. It starts with the next round."""
    chain = await engine.croupier.salt(table, form.commitment, form.salt, form.salt_source)
    return json(chain.shown(), 201)
