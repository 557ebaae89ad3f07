"""Who has money on a live round. A seat changes only under its player's lock."""

from collections.abc import Iterable, Mapping

import orjson
from sqlalchemy import delete, select

from thirtysix.house.slips import Seat
from thirtysix.store.database import Session
from thirtysix.store.query import Among, Arg, Query, upserting
from thirtysix.store.schema import seats

_c = seats.c
_IN_ROUND = (_c.table_id == Arg(1), _c.round == Arg(2))
_WAITING = Query(select(_c.player).where(*_IN_ROUND).order_by(_c.player).limit(Arg(3)))
_LOAD = Query(select(_c.player, _c.slips).where(*_IN_ROUND, Among(_c.player, 3)))
_TAKE = Query(delete(seats).where(*_IN_ROUND, Among(_c.player, 3)).returning(_c.player, _c.slips))
_SAVE = upserting(seats)
_RESERVE = upserting(seats, replace=False)


async def waiting(session: Session, table: str, round: int, limit: int) -> list[str]:
    return [row[0] for row in await session.rows(_WAITING, table, round, limit)]


async def load(session: Session, table: str, round: int, players: list[str]) -> dict[str, Seat]:
    rows = await session.rows(_LOAD, table, round, players)
    return {player: orjson.loads(slips) for player, slips in rows}


async def take(session: Session, table: str, round: int, players: list[str]) -> dict[str, Seat]:
    """Remove these seats. Whoever gets one back is the only one to settle it."""
    rows = await session.rows(_TAKE, table, round, players)
    return {player: orjson.loads(slips) for player, slips in rows}


async def save(session: Session, changed: Mapping[tuple[str, int, str], Seat]) -> None:
    await session.run_each(_SAVE, [(*key, orjson.dumps(seat)) for key, seat in changed.items()])


async def reserve(session: Session, table: str, round: int, players: Iterable[str]) -> None:
    """Seat these players with no slips, unless they are seated already."""
    await session.run_each(_RESERVE, [(table, round, player, b"[]") for player in players])
