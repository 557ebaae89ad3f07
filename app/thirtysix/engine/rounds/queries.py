"""Reading a table's rounds and chains."""

import re

from thirtysix.engine.open_store import OpenStore
from thirtysix.engine.rounds.lifecycle import no_round
from thirtysix.house.rounds import Chain, Round
from thirtysix.rules.tables import TABLE_ID
from thirtysix.store import rounds


async def find(store: OpenStore, table: str, number: int) -> Round:
    round = await rounds.find(store.reader, table, number)
    if round is None:
        raise no_round(table, number)
    return round


async def latest(store: OpenStore, table: str) -> Round | None:
    """None for a table that never was."""
    return await rounds.latest(store.reader, table) if re.fullmatch(TABLE_ID, table) else None


async def page(store: OpenStore, table: str, before: int, limit: int) -> list[Round]:
    return await rounds.page(store.reader, table, before, limit)


async def chain_page(store: OpenStore, table: str, before: int, limit: int) -> list[Chain]:
    return await rounds.chain_page(store.reader, table, before, limit)
