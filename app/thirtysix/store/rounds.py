"""Rounds and their chains."""

from sqlalchemy import and_, select

from thirtysix.house.rounds import Chain, Round
from thirtysix.store.database import Row, Session
from thirtysix.store.query import Arg, Query, upserting
from thirtysix.store.schema.rounds import chains, rounds
from thirtysix.store.tables import settings_from

NEWEST = 2**62

_r, _c = rounds.c, chains.c
_CHAIN = [_c.table_id.label("table"), *(_c[name] for name in Chain._fields[1:])]
_JOINED = select(rounds, *(column.label(f"chain_{column.name}") for column in _CHAIN)).join_from(
    rounds, chains, and_(_c.table_id == _r.table_id, _c.number == _r.chain)
)
_AT_TABLE = _JOINED.where(_r.table_id == Arg(1))
_ONE = Query(_AT_TABLE.where(_r.number == Arg(2)))
_PAGE = Query(_AT_TABLE.where(_r.number < Arg(2)).order_by(_r.number.desc()).limit(Arg(3)))
_LIVE = Query(_JOINED.where(_r.status.in_(["open", "closed"])).order_by(_r.table_id, _r.number))
_SAVE = upserting(rounds)
_CHAINS = Query(
    select(*_CHAIN)
    .where(_c.table_id == Arg(1), _c.number < Arg(2))
    .order_by(_c.number.desc())
    .limit(Arg(3))
)
_SAVE_CHAIN = upserting(chains)


def _round(row: Row) -> Round:
    return Round(
        table=row["table_id"],
        number=row["number"],
        chain=Chain._make(row[f"chain_{name}"] for name in Chain._fields),
        settings=settings_from(row["settings"]),
        commitment=row["commitment"],
        status=row["status"],
        started=bool(row["started"]),
        closes_at=row["closes_at"],
        server_seed=row["server_seed"],
        pocket=row["pocket"],
    )


async def find(session: Session, table: str, number: int) -> Round | None:
    return next(map(_round, await session.rows(_ONE, table, number)), None)


async def page(session: Session, table: str, before: int, limit: int) -> list[Round]:
    return [_round(row) for row in await session.rows(_PAGE, table, before, limit)]


async def latest(session: Session, table: str) -> Round | None:
    return next(iter(await page(session, table, NEWEST, 1)), None)


async def live(session: Session) -> list[Round]:
    """Every round that is open, or closed and not yet settled; oldest first at each table."""
    return [_round(row) for row in await session.rows(_LIVE)]


async def save(session: Session, round: Round) -> None:
    row = (
        *(round.table, round.number, round.chain.number, round.settings.model_dump_json()),
        *(round.commitment, round.status, round.started, round.closes_at),
        *(round.server_seed, round.pocket, None, None, None, None, None),
    )
    await session.run_each(_SAVE, [row])


async def chain_page(session: Session, table: str, before: int, limit: int) -> list[Chain]:
    return [Chain(**row) for row in await session.rows(_CHAINS, table, before, limit)]


async def next_chain(session: Session, table: str) -> Chain | None:
    return next(iter(await chain_page(session, table, NEWEST, 1)), None)


async def save_chain(session: Session, chain: Chain) -> None:
    await session.run_each(_SAVE_CHAIN, [chain])
