"""What is stopped because a row of it is damaged: a player, a table, or the feed."""

from typing import Literal, NamedTuple, TypeAlias

from sqlalchemy import delete, select

from thirtysix.store.database import Session
from thirtysix.store.query import Arg, Query, upserting
from thirtysix.store.schema.journal import set_aside

Kind: TypeAlias = Literal["player", "table", "feed"]


class SetAside(NamedTuple):
    kind: Kind
    name: str
    since: int
    cause: str


_c = set_aside.c
_ALL = Query(select(set_aside).order_by(_c.kind, _c.name))
_ADD = upserting(set_aside, replace=False)
_NAMED = (_c.kind == Arg(1), _c.name == Arg(2))
_CAUSE = Query(select(_c.cause).where(*_NAMED))
_CLEAR = Query(delete(set_aside).where(*_NAMED))


async def every(session: Session) -> list[SetAside]:
    return [SetAside(**row) for row in await session.rows(_ALL)]


async def cause(session: Session, kind: Kind, name: str) -> str | None:
    """None unless it is set aside."""
    return next((row["cause"] for row in await session.rows(_CAUSE, kind, name)), None)


async def add(session: Session, found: list[SetAside]) -> None:
    await session.run_each(_ADD, found)


async def clear(session: Session, kind: Kind, name: str) -> None:
    await session.rows(_CLEAR, kind, name)
