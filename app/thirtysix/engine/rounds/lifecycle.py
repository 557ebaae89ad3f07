"""The steps in a round's life. Each runs in its caller's unit of work.

Locks are always taken in one order: tables by name, then players by id.
"""

import json
from dataclasses import replace
from functools import partial
from secrets import token_hex

from thirtysix.engine.caller import HOUSE
from thirtysix.engine.open_store import new_seed_id
from thirtysix.engine.unit_of_work import UnitOfWork
from thirtysix.house.rounds import Chain, Round, new_chain
from thirtysix.house.slips import refund, settle_seat
from thirtysix.rules.refusals import Code, Refusal
from thirtysix.rules.tables import Table
from thirtysix.store import events, rounds, seats
from thirtysix.store.journal import DedupKey, dedup_key

# Seats settled in one step: few enough that private spins get their turn in between.
STEP = 200


def no_round(table: str, number: int) -> Refusal:
    return Refusal(Code.NOT_FOUND, f"table {table} has not reached round {number}")


def outcome_key(player: str, table: str, number: int) -> str:
    """Finds a player's one entry for a round, whether that settled or refunded them."""
    return dedup_key(player, "round", f"{table}/{number}")


async def announce(work: UnitOfWork, round: Round) -> None:
    """Save the round and tell its listeners. Needs the table's lock."""
    await rounds.save(work.session, round)
    # In ASCII: httpx and others also break a stream's lines at U+2028, which a salt may hold.
    data = json.dumps(round.shown(), separators=(",", ":"))
    await events.add(work.session, round.table, f"round.{round.status}", data)
    work.announced = True


async def commit_next_chain(work: UnitOfWork, table: str, after: Chain | None) -> Chain:
    secrets = work.signer.secrets
    chain = new_chain(table, after.number + 1 if after else 1, new_seed_id(secrets), secrets)
    await rounds.save_chain(work.session, chain)
    return chain


async def open_next(work: UnitOfWork, table: str, settings: Table) -> None:
    """Open the round after the latest, which has closed. Needs the table's lock."""
    previous = await rounds.latest(work.session, table)
    number = previous.number + 1 if previous else 1
    chain = await rounds.next_chain(work.session, table)
    chain = chain or await commit_next_chain(work, table, None)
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
            chain = chain._replace(salt=token_hex(16), salt_source="server")
        chain = chain._replace(first_round=number)
        commitment = chain.commitment
        await rounds.save_chain(work.session, chain)
        await commit_next_chain(work, table, chain)
    await announce(work, Round(table, number, chain, settings, commitment))


async def clear_step(work: UnitOfWork, round: Round, void_for: str | None = None) -> bool:
    """Settle some seats of a closed round, or refund them. False once there are no more."""
    session, signer, table, number = work.session, work.signer, round.table, round.number
    ids = await seats.waiting(session, table, number, STEP)
    if not ids:
        return False
    await work.lock(ids)
    holding: list[str] = []
    for id, seat in (await seats.take(session, table, number, ids)).items():
        decide = (
            partial(refund, signer=signer, table=table, number=number, seat=seat, reason=void_for)
            if void_for
            else partial(settle_seat, signer=signer, round=round, seat=seat)
        )
        work.change(HOUSE, work.players[id], decide, DedupKey(outcome_key(id, table, number)))
        if any((held.table, held.round) == (table, number) for held in work.players[id].held):
            holding.append(id)
    await work.save()
    await seats.reserve(session, table, number + 1, holding)
    return True


async def conclude(work: UnitOfWork, round: Round) -> bool:
    """Show the result once every seat is settled. Needs the table's lock."""
    latest = await rounds.find(work.session, round.table, round.number)
    if latest is None or latest.status != "closed":
        return False
    await announce(work, replace(round, status="settled"))
    following = await rounds.find(work.session, round.table, round.number + 1)
    if (
        following
        and not following.started
        and await seats.waiting(work.session, round.table, following.number, 1)
    ):
        await announce(work, following.start(work.signer.now))
    return True


async def wind_up(work: UnitOfWork, table: str, reason: str) -> None:
    """Leave a table with no live round. The caller is the only writer.

    A round that has closed is paid out: only one whose seed was still secret is voided.
    """
    for round in await rounds.live(work.session):
        if round.table == table and round.status == "closed":
            while await clear_step(work, round):
                pass
            await conclude(work, round)
    last = await rounds.latest(work.session, table)
    if last is None or last.status != "open":
        return
    while await clear_step(work, last, reason):
        pass
    await announce(work, last.void(work.signer.secrets))
