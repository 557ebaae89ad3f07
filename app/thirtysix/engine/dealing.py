"""The steps in a round's life. Each runs in its caller's transaction.

Locks are always taken in one order: tables by name, then players by id.
"""

import json
import secrets
from collections.abc import Callable
from dataclasses import replace

from thirtysix.engine.pit import Pit
from thirtysix.house.entries import Desk, Entry
from thirtysix.house.player import Player
from thirtysix.house.rounds import Chain, Round, new_chain
from thirtysix.house.slips import Seat, refund, settle_seat
from thirtysix.rules.tables import Table
from thirtysix.store import events, journal, players, rounds, seats
from thirtysix.store.database import Session
from thirtysix.store.journal import Once, once_key

# Seats settled in one step: few enough that private spins get their turn in between.
STEP = 200


def outcome_key(player: str, table: str, number: int) -> str:
    """Finds a player's one entry for a round, whether that settled or refunded them."""
    return once_key(player, "round", f"{table}/{number}")


async def announce(session: Session, round: Round) -> None:
    """Save the round and tell its listeners. Needs the table's lock."""
    await rounds.save(session, round)
    # In ASCII: httpx and others also break a stream's lines at U+2028, which a salt may hold.
    data = json.dumps(round.shown(), separators=(",", ":"))
    await events.add(session, round.table, f"round.{round.status}", data)


async def commit_next_chain(session: Session, pit: Pit, table: str, after: Chain | None) -> Chain:
    chain = new_chain(table, after.number + 1 if after else 1, pit.new_seed_id(), pit.vault)
    await rounds.save_chain(session, chain)
    return chain


async def open_next(session: Session, pit: Pit, table: str, settings: Table) -> None:
    """Open the round after the latest, which has closed. Needs the table's lock."""
    previous = await rounds.latest(session, table)
    number = previous.number + 1 if previous else 1
    chain = await rounds.next_chain(session, table)
    chain = chain or await commit_next_chain(session, pit, table, None)
    if (
        previous
        and previous.server_seed
        and previous.chain.links_after(previous.number)
        and previous.status != "void"  # its chain may be one that players have seen
        and chain.salt is None
    ):
        chain, commitment = previous.chain, previous.server_seed
    else:
        if chain.salt is None:
            chain = chain._replace(salt=secrets.token_hex(16), salt_source="server")
        chain = chain._replace(first_round=number)
        commitment = chain.commitment
        await rounds.save_chain(session, chain)
        await commit_next_chain(session, pit, table, chain)
    await announce(session, Round(table, number, chain, settings, commitment))


async def settle_step(session: Session, desk: Desk, round: Round) -> list[Entry] | None:
    """Settle some seats of a closed round. None once there are no more."""
    holding: list[str] = []

    def settle(player: Player, seat: Seat) -> Entry | None:
        entry = settle_seat(player, desk, round, seat)
        if any((h.table, h.round) == (round.table, round.number) for h in player.held):
            holding.append(player.id)
        return entry

    entries = await _clear_seats(session, round, settle)
    await seats.reserve(session, round.table, round.number + 1, holding)
    return entries


async def conclude(session: Session, desk: Desk, round: Round) -> bool:
    """Show the result once every seat is settled. Needs the table's lock."""
    latest = await rounds.find(session, round.table, round.number)
    if latest is None or latest.status != "closed":
        return False
    await announce(session, replace(round, status="settled"))
    following = await rounds.find(session, round.table, round.number + 1)
    if (
        following
        and not following.started
        and await seats.waiting(session, round.table, following.number, 1)
    ):
        await announce(session, following.start(desk.now))
    return True


async def wind_up(session: Session, desk: Desk, table: str, reason: str) -> None:
    """Leave a table with no live round. The caller is the only writer.

    A round that has closed is paid out: only one whose seed was still secret is voided.
    """
    for round in await rounds.live(session):
        if round.table == table and round.status == "closed":
            while await settle_step(session, desk, round) is not None:
                pass
            await conclude(session, desk, round)
    last = await rounds.latest(session, table)
    if last is None or last.status != "open":
        return

    def give_back(player: Player, seat: Seat) -> Entry | None:
        return refund(player, desk, table, last.number, seat, reason)

    while await _clear_seats(session, last, give_back) is not None:
        pass
    await announce(session, last.void(desk.vault))


async def _clear_seats(
    session: Session, round: Round, decide: Callable[[Player, Seat], Entry | None]
) -> list[Entry] | None:
    ids = await seats.waiting(session, round.table, round.number, STEP)
    if not ids:
        return None
    locked = await players.lock(session, ids)
    taken = await seats.take(session, round.table, round.number, ids)
    entries = [entry for id, seat in taken.items() if (entry := decide(locked[id], seat))]
    await players.save(session, [locked[entry.player] for entry in entries])
    await journal.append(
        session, [(e, Once(outcome_key(e.player, round.table, round.number))) for e in entries]
    )
    return entries
