"""Changing the tables in play. The store holds them, so every replica follows the latest change."""

import logging
from dataclasses import replace

from thirtysix.engine.admin.refunds import refund_private_holds
from thirtysix.engine.open_store import OpenStore
from thirtysix.engine.rounds import lifecycle
from thirtysix.engine.unit_of_work import UnitOfWork
from thirtysix.house.player import Player
from thirtysix.rules.kinds import kinds_on
from thirtysix.rules.tables import Table
from thirtysix.store import currencies, identity, players, rounds, tables
from thirtysix.store.database import Session, StoreError
from thirtysix.store.tables import StoredTable

log = logging.getLogger(__name__)


async def publish(store: OpenStore, wanted: dict[str, Table]) -> None:
    """Make these the tables in play, and refund whatever that would strand."""
    async with store.unit_of_work(alone=True) as work:
        session, before = work.session, work.table_set
        if list(before.tables.items()) == list(wanted.items()):
            return
        stored = await tables.every(session)
        await _record_decimals(session, wanted)
        removed = [name for name in before.tables if name not in wanted]
        for name in removed:
            await lifecycle.wind_up(work, name, "table_removed")
            await tables.save(session, name, stored[name]._replace(position=None))
        for position, (name, settings) in enumerate(wanted.items(), 1):
            await tables.save(
                session,
                name,
                StoredTable(position, name in stored and stored[name].paused, settings),
            )
            await _apply_to_round(work, name, settings)

        def stranded(player: Player, name: str) -> bool:
            return name not in wanted or wanted[name].currency != player.currency

        await refund_private_holds(work, "table_removed", stranded)
        await identity.next_version(session)
    if before.tables:
        changed = [name for name, table in wanted.items() if before.tables.get(name) != table]
        log.warning("the tables changed", extra={"changed": changed, "removed": removed})
    await store.load_tables()


async def set_paused(store: OpenStore, name: str, paused: bool) -> None:
    # Alone, so that once this returns no replica is still taking a bet.
    async with store.unit_of_work(alone=True) as work:
        session, before = work.session, work.table_set
        before.table(name)
        stored = await tables.every(session)
        await tables.save(session, name, stored[name]._replace(paused=paused))
        await identity.next_version(session)
    await store.load_tables()


async def _apply_to_round(work: UnitOfWork, name: str, settings: Table) -> None:
    """A round with money on it keeps its settings. An empty one keeps only its wheel."""
    round = await rounds.latest(work.session, name)
    if round is None or round.status != "open":
        await lifecycle.open_next(work, name, settings)
    elif not round.started and round.settings != settings:
        if round.settings.wheel != settings.wheel:
            # These were set with the old wheel in mind, and may not fit the other.
            kept = round.settings.model_dump(include={"wheel", "zero_rule", "pays", "adjacency"})
            kinds = kinds_on(round.settings.rules.wheel)
            kept["max_stake"] = {k: most for k, most in settings.max_stake.items() if k in kinds}
            settings = Table.model_validate(settings.model_dump() | kept)
        await lifecycle.announce(work, replace(round, settings=settings))


async def _record_decimals(session: Session, wanted: dict[str, Table]) -> None:
    decimals = await currencies.every(session)
    for name, table in wanted.items():
        before = decimals.get(table.currency, table.decimals)
        if before != table.decimals and await players.any_in(session, table.currency):
            raise StoreError(
                f"table {name}: decimals: {table.currency} balances are kept with {before} "
                f"decimals, and {table.decimals} would change what they are worth"
            )
    await currencies.save(session, {table.currency: table.decimals for table in wanted.values()})
