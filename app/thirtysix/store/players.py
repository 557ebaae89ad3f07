"""Players' rows."""

from collections.abc import Iterable

import orjson
from sqlalchemy import select, update

from thirtysix.house.player import PLAYER_FIELDS, Held, Player, player_values
from thirtysix.store.database import Row, Session
from thirtysix.store.query import Among, Arg, Query, inserting, updating
from thirtysix.store.schema import players

_c = players.c
_ALL = select(*(_c[name] for name in PLAYER_FIELDS))
_ONE = Query(_ALL.where(_c.id == Arg(1)))
# In id order, so that two writers cannot deadlock.
_LOCK = Query(_ALL.where(Among(_c.id, 1)).order_by(_c.id).with_for_update())
_AFTER = select(_c.id).where(_c.id > Arg(1)).order_by(_c.id).limit(Arg(2))
_PAGE = Query(_AFTER)
_PAGE_HOLDING = Query(_AFTER.where(_c.held.is_not(None)))
_ANY_IN = Query(select(_c.id).where(_c.currency == Arg(1)).limit(1))
_INSERT = inserting(players, PLAYER_FIELDS)
_UPDATE = updating(players, PLAYER_FIELDS)
_REVOKE = Query(update(players).where(_c.id == Arg(1)).values(token_epoch=Arg(2)).returning(_c.id))


def _player(row: Row) -> Player:
    player = Player(*row)  # selected by the names of its fields
    held, limits = row["held"], row["limits"]
    player.held = tuple(Held(*item) for item in orjson.loads(held)) if held else ()
    player.limits = orjson.loads(limits) if limits else None
    return player


def _row(player: Player) -> tuple[object, ...]:
    held = orjson.dumps([tuple(h) for h in player.held]).decode() if player.held else None
    limits = orjson.dumps(player.limits).decode() if player.limits else None
    return (*player_values(player)[:-2], held, limits)


async def find(session: Session, player_id: str) -> Player | None:
    return next(map(_player, await session.rows(_ONE, player_id)), None)


async def lock(session: Session, ids: Iterable[str]) -> dict[str, Player]:
    return {row["id"]: _player(row) for row in await session.rows(_LOCK, list(ids))}


async def ids(session: Session, after: str, limit: int, holding: bool = False) -> list[str]:
    """In id order. With `holding`, only those who have a stake en prison."""
    rows = await session.rows(_PAGE_HOLDING if holding else _PAGE, after, limit)
    return [row["id"] for row in rows]


async def any_in(session: Session, currency: str) -> bool:
    return bool(await session.rows(_ANY_IN, currency))


async def add(session: Session, new: Iterable[Player]) -> None:
    await session.run_each(_INSERT, [_row(player) for player in new])


async def save(session: Session, changed: Iterable[Player]) -> None:
    await session.run_each(_UPDATE, [_row(player) for player in changed])


async def set_token_epoch(session: Session, player_id: str, epoch: str) -> bool:
    return bool(await session.rows(_REVOKE, player_id, epoch))
