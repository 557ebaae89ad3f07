"""The house's actions on one player, as commands for the writer."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from thirtysix.engine.batch import Command
from thirtysix.engine.caller import Caller
from thirtysix.engine.open_store import OpenStore, new_seed_id
from thirtysix.engine.unit_of_work import UnitOfWork
from thirtysix.house import accounts, protection, seeds
from thirtysix.house.entries import Entry
from thirtysix.house.player import Player
from thirtysix.house.spin import Wager
from thirtysix.house.spin import spin as spin_wheel
from thirtysix.store.journal import DedupKey, dedup_key

# Each of these has its own set of idempotency keys for each player.
KEYED_ACTIONS = ("deposits", "withdrawals", "spins", "seeds", "slips", "limits")


class Envelope(NamedTuple):
    """Who sent a request, who it is for, and how to know it again."""

    caller: Caller
    player: str
    idempotency_key: str | None = None
    request_hash: bytes | None = None

    def command(self, action: str, decide: Callable[[Player, UnitOfWork], Entry]) -> Command:
        caller, player, key, request_hash = self
        dedup = None if key is None else DedupKey(dedup_key(player, action, key), request_hash)
        return Command(caller, player, decide, dedup)


def create(store: OpenStore, caller: Caller, newcomer: Player, play_money: int = 0) -> Command:
    def decide(player: Player, work: UnitOfWork) -> Entry:
        return accounts.create(player, work.signer, store.fresh_seeds(), play_money)

    return Command(caller, newcomer.id, decide, newcomer=newcomer)


def deposit(envelope: Envelope, amount: int) -> Command:
    return envelope.command("deposits", lambda p, work: accounts.deposit(p, work.signer, amount))


def withdraw(envelope: Envelope, amount: int) -> Command:
    return envelope.command(
        "withdrawals", lambda p, work: accounts.withdraw(p, work.signer, amount)
    )


def spin(envelope: Envelope, wager: Wager) -> Command:
    return envelope.command(
        "spins", lambda p, work: spin_wheel(p, work.signer, work.table_set, wager)
    )


def rotate(envelope: Envelope, client_seed: str) -> Command:
    def decide(player: Player, work: UnitOfWork) -> Entry:
        next_seed_id = new_seed_id(work.signer.secrets)
        return seeds.rotate(player, work.signer, client_seed, envelope.caller.actor, next_seed_id)

    return envelope.command("seeds", decide)


def set_limits(envelope: Envelope, changes: Mapping[str, int | None]) -> Command:
    def decide(player: Player, work: UnitOfWork) -> Entry:
        return protection.set_limits(player, work.signer, changes, envelope.caller.actor)

    return envelope.command("limits", decide)
