"""Every key that has signed this store's entries."""

from sqlalchemy import select

from thirtysix.receipts.signing import PublicKey
from thirtysix.store.database import Session
from thirtysix.store.query import Query, inserting
from thirtysix.store.schema.journal import signing_keys

_ALL = Query(select(signing_keys).order_by(signing_keys.c.number))
_INSERT = inserting(signing_keys, signing_keys.c.keys())


async def every(session: Session) -> list[PublicKey]:
    """Oldest first. An entry's `signing_key` counts from 1."""
    return [PublicKey(row["public_key"], row["succession"]) for row in await session.rows(_ALL)]


async def add(session: Session, number: int, public_key: bytes, succession: str | None) -> None:
    await session.run_each(_INSERT, [(number, public_key, succession)])
