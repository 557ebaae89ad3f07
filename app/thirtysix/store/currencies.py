"""Each currency's decimals, which say what its balances are worth."""

from sqlalchemy import select

from thirtysix.store.database import Session
from thirtysix.store.query import Query, upserting
from thirtysix.store.schema.journal import currencies

_ALL = Query(select(currencies))
_SAVE = upserting(currencies)


async def every(session: Session) -> dict[str, int]:
    return {row["code"]: row["decimals"] for row in await session.rows(_ALL)}


async def save(session: Session, decimals: dict[str, int]) -> None:
    await session.run_each(_SAVE, list(decimals.items()))
