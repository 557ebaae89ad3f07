"""The game tables. A table's row is also the lock on its rounds, chains and events."""

from functools import lru_cache
from typing import NamedTuple

from sqlalchemy import select

from thirtysix.rules.tables import Table
from thirtysix.store.database import Session
from thirtysix.store.query import Arg, Query, upserting
from thirtysix.store.schema import game_tables


class StoredTable(NamedTuple):
    position: int | None  # None once removed
    paused: bool
    settings: Table


_c = game_tables.c
_ALL = Query(select(game_tables).order_by(_c.position, _c.id))
_ONE = select(_c.id).where(_c.id == Arg(1))
_LOCK = Query(_ONE.with_for_update())
_SHARE = Query(_ONE.with_for_update(read=True))
_SAVE = upserting(game_tables)


@lru_cache(maxsize=256)
def settings_from(text: str) -> Table:
    return Table.model_validate_json(text)


async def every(session: Session) -> dict[str, StoredTable]:
    return {
        name: StoredTable(position, bool(paused), settings_from(settings))
        for name, position, paused, settings in await session.rows(_ALL)
    }


async def lock(session: Session, name: str, shared: bool = False) -> None:
    await session.rows(_SHARE if shared else _LOCK, name)


async def save(session: Session, name: str, table: StoredTable) -> None:
    row = (name, table.position, table.paused, table.settings.model_dump_json())
    await session.run_each(_SAVE, [row])
