"""Who has money on a live round. A seat changes only under its player's lock."""

from collections.abc import Iterable, Mapping

import orjson
from sqlalchemy import ARRAY, Text, cast, delete, func, select

from thirtysix.house.slips import Seat
from thirtysix.store.database import Session
from thirtysix.store.query import Among, Arg, Query, upserting
from thirtysix.store.schema.rounds import seats

_c = seats.c
_IN_ROUND = (_c.table_id == Arg(1), _c.round == Arg(2))
_WAITING = Query(select(_c.player).where(*_IN_ROUND).order_by(_c.player).limit(Arg(3)))
# PostgreSQL may test `= ANY` on a key's last column against the whole round, row by row. So it
# looks up each player alone, and takes seats by a range.
_ASKED = func.unnest(cast(Arg(3), ARRAY(Text))).column_valued("asked")
_LOAD = Query(
    select(_c.player, _c.slips).where(*_IN_ROUND, Among(_c.player, 3)),
    select(_ASKED, select(_c.slips).where(*_IN_ROUND, _c.player == _ASKED).scalar_subquery()),
)
_TAKE = Query(
    delete(seats)
    .where(*_IN_ROUND, _c.player.between(Arg(3), Arg(4)))
    .returning(_c.player, _c.slips)
)
_SAVE = upserting(seats)
_RESERVE = upserting(seats, replace=False)


async def waiting(session: Session, table: str, round: int, limit: int) -> list[str]:
    return [row["player"] for row in await session.rows(_WAITING, table, round, limit)]


async def load(session: Session, table: str, round: int, players: list[str]) -> dict[str, Seat]:
    rows = await session.rows(_LOAD, table, round, players)
    return {player: orjson.loads(slips) for player, slips in rows if slips}


async def take(session: Session, table: str, round: int, players: list[str]) -> dict[str, Seat]:
    """Remove the seats that `waiting` gave. Whoever gets one back is the only one to settle it."""
    rows = await session.rows(_TAKE, table, round, players[0], players[-1])
    return {player: orjson.loads(slips) for player, slips in rows}


async def save(session: Session, changed: Mapping[tuple[str, int, str], Seat]) -> None:
    await session.run_each(_SAVE, [(*key, orjson.dumps(seat)) for key, seat in changed.items()])


async def reserve(session: Session, table: str, round: int, players: Iterable[str]) -> None:
    """Seat these players with no slips, unless they are seated already."""
    await session.run_each(_RESERVE, [(table, round, player, b"[]") for player in players])
