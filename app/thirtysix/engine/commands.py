"""Opening an account, and changing its money, seeds and limits, as commands for the writer."""

from collections.abc import Mapping

from thirtysix.engine.batch import Command, Envelope, Withdrawing
from thirtysix.engine.caller import Caller
from thirtysix.engine.open_store import OpenStore, new_seed_id
from thirtysix.engine.unit_of_work import UnitOfWork
from thirtysix.house import accounts, protection, seeds
from thirtysix.house.entries import Entry
from thirtysix.house.player import Player
from thirtysix.rules.refusals import Code, Refusal

# Each of these has its own set of idempotency keys for each player.
KEYED_ACTIONS = ("deposits", "withdrawals", "spins", "seeds", "slips", "limits")


def create(store: OpenStore, caller: Caller, newcomer: Player, play_money: int = 0) -> Command:
    def decide(player: Player, work: UnitOfWork) -> Entry:
        return accounts.create(player, work.signer, store.fresh_seeds(), play_money)

    return Command(caller, newcomer.id, decide, newcomer=newcomer)


def deposit(envelope: Envelope, amount: int) -> Command:
    return envelope.command("deposits", lambda p, work: accounts.deposit(p, work.signer, amount))


def withdraw(envelope: Envelope, amount: int) -> Command:
    def decide(player: Player, work: UnitOfWork) -> Entry:
        return accounts.withdraw(player, work.signer, amount)

    return envelope.command("withdrawals", decide)._replace(needs=((Withdrawing, None),))


def rotate(envelope: Envelope, client_seed: str, commitment: str | None = None) -> Command:
    def decide(player: Player, work: UnitOfWork) -> Entry:
        active = work.signer.secrets.commitment(player.seed_id)
        if commitment not in (None, active):
            raise Refusal(Code.SEED_CHANGED, f"the active seed's commitment is {active}")
        next_seed_id = new_seed_id(work.signer.secrets)
        return seeds.rotate(player, work.signer, client_seed, envelope.caller.actor, next_seed_id)

    return envelope.command("seeds", decide)


def set_limits(envelope: Envelope, changes: Mapping[str, int | None]) -> Command:
    def decide(player: Player, work: UnitOfWork) -> Entry:
        return protection.set_limits(player, work.signer, changes, envelope.caller.actor)

    return envelope.command("limits", decide)
