"""The players and tables that are stopped because a row of theirs is damaged."""

from typing import Literal, NamedTuple, TypeAlias

from sqlalchemy import delete, select

from thirtysix.store.database import Session
from thirtysix.store.query import Arg, Query, upserting
from thirtysix.store.schema.journal import set_aside

Kind: TypeAlias = Literal["player", "table"]


class SetAside(NamedTuple):
    kind: Kind
    name: str
    since: int
    cause: str


_c = set_aside.c
_ALL = Query(select(set_aside).order_by(_c.kind, _c.name))
_ADD = upserting(set_aside, replace=False)
_CLEAR = Query(delete(set_aside).where(_c.kind == Arg(1), _c.name == Arg(2)))


async def every(session: Session) -> list[SetAside]:
    return [SetAside(**row) for row in await session.rows(_ALL)]


async def add(session: Session, found: list[SetAside]) -> None:
    await session.run_each(_ADD, found)


async def clear(session: Session, kind: Kind, name: str) -> None:
    await session.rows(_CLEAR, kind, name)
