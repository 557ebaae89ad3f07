"""The store's single row: whose it is, and which version of the tables it holds."""

from typing import NamedTuple

from sqlalchemy import select, update

from thirtysix.store.database import Session
from thirtysix.store.query import Now, Query, inserting
from thirtysix.store.schema import store


class Identity(NamedTuple):
    demo: bool
    secret_id: str
    public_key: bytes


_READ = Query(select(store.c.demo, store.c.secret_id, store.c.public_key))
_INSERT = inserting(store, store.c.keys())
_VERSION_AND_TIME = Query(select(store.c.floor_version, Now()).where(store.c.id == 1))
_NEXT_VERSION = Query(update(store).values(floor_version=store.c.floor_version + 1))
_PROBE = Query(update(store).values(probed_at=Now()))


async def read(session: Session) -> Identity | None:
    rows = await session.rows(_READ)
    return next((Identity(**row)._replace(demo=bool(row["demo"])) for row in rows), None)


async def create(session: Session, identity: Identity) -> None:
    await session.run_each(_INSERT, [(1, *identity, 0, 0)])


async def version_and_time(session: Session) -> tuple[int, int]:
    """The version of the tables, and the time by the database's clock."""
    [(version, now)] = await session.rows(_VERSION_AND_TIME)
    return version, now


async def next_version(session: Session) -> None:
    await session.rows(_NEXT_VERSION)


async def probe(session: Session) -> None:
    await session.rows(_PROBE)
