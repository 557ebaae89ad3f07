"""The house's actions as commands for the writer."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from thirtysix.engine.batch import Batch, Command, RoundId
from thirtysix.engine.pit import Pit
from thirtysix.house import accounts, protection, seeds, slips
from thirtysix.house.entries import Entry
from thirtysix.house.player import Actor, Player
from thirtysix.house.spin import Wager
from thirtysix.house.spin import spin as spin_wheel
from thirtysix.rules.bets import RawBet
from thirtysix.store.journal import Once, once_key

# Each of these has its own set of idempotency keys for each player.
KEYED_ACTIONS = ("deposits", "withdrawals", "spins", "seeds", "slips", "limits")


class Asker(NamedTuple):
    """Who a request is for, who sent it, and how to know it again."""

    player: str
    token_epoch: str | None = None
    idempotency_key: str | None = None
    request_hash: bytes | None = None

    @property
    def actor(self) -> Actor:
        return "operator" if self.token_epoch is None else "player"

    def once(self, action: str) -> Once | None:
        if self.idempotency_key is None:
            return None
        return Once(once_key(self.player, action, self.idempotency_key), self.request_hash)


def create(pit: Pit, newcomer: Player, play_money: int = 0) -> Command:
    fresh = pit.fresh_seeds()
    return Command(
        newcomer.id,
        lambda player, batch: accounts.create(player, batch.desk, fresh, play_money),
        newcomer=newcomer,
    )


def deposit(asker: Asker, amount: int) -> Command:
    def decide(player: Player, batch: Batch) -> Entry:
        return accounts.deposit(player, batch.desk, amount)

    return Command(asker.player, decide, asker.token_epoch, asker.once("deposits"))


def withdraw(asker: Asker, amount: int) -> Command:
    def decide(player: Player, batch: Batch) -> Entry:
        return accounts.withdraw(player, batch.desk, amount)

    return Command(asker.player, decide, asker.token_epoch, asker.once("withdrawals"))


def spin(asker: Asker, wager: Wager) -> Command:
    def decide(player: Player, batch: Batch) -> Entry:
        return spin_wheel(player, batch.desk, batch.floor, wager)

    return Command(asker.player, decide, asker.token_epoch, asker.once("spins"))


def rotate(asker: Asker, client_seed: str, next_seed_id: str) -> Command:
    def decide(player: Player, batch: Batch) -> Entry:
        return seeds.rotate(player, batch.desk, client_seed, asker.actor, next_seed_id)

    return Command(asker.player, decide, asker.token_epoch, asker.once("seeds"))


def set_limits(asker: Asker, changes: Mapping[str, int | None]) -> Command:
    def decide(player: Player, batch: Batch) -> Entry:
        return protection.set_limits(player, batch.desk, changes, asker.actor)

    return Command(asker.player, decide, asker.token_epoch, asker.once("limits"))


def place(asker: Asker, round_id: RoundId, bets: Sequence[RawBet]) -> Command:
    def decide(player: Player, batch: Batch) -> Entry:
        batch.floor.table(round_id[0])
        round, seat = batch.seat(round_id, player)
        entry, seat = slips.place(player, batch.desk, batch.floor, round, seat, bets)
        batch.reseat(round, player, seat)
        return entry

    return Command(asker.player, decide, asker.token_epoch, asker.once("slips"), round_id)


def cancel(asker: Asker, round_id: RoundId, slip_id: str) -> Command:
    def decide(player: Player, batch: Batch) -> Entry:
        round, seat = batch.seat(round_id, player)
        entry, seat = slips.cancel(player, batch.desk, round, seat, slip_id)
        batch.reseat(round, player, seat)
        return entry

    once = Once(cancellation_key(asker.player, slip_id))
    return Command(asker.player, decide, asker.token_epoch, once, round_id)


def cancellation_key(player: str, slip_id: str) -> str:
    return once_key(player, "cancellation", slip_id)
