"""Placing and cancelling slips, within a batch."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TypeAlias

from thirtysix.engine.batch import Command, Envelope
from thirtysix.engine.part import Part, Wanted
from thirtysix.engine.rounds.lifecycle import announce, no_round
from thirtysix.engine.unit_of_work import UnitOfWork
from thirtysix.house import slips
from thirtysix.house.entries import Entry, next_id
from thirtysix.house.player import Player
from thirtysix.house.rounds import Round
from thirtysix.house.slips import OpenSlip, Seat
from thirtysix.house.spin import check_rules
from thirtysix.receipts import payloads
from thirtysix.rules.bets import RawBet
from thirtysix.rules.settlement import RawRules
from thirtysix.store import rounds, seats, tables
from thirtysix.store.journal import DedupKey, dedup_key

RoundId: TypeAlias = tuple[str, int]


def accept(
    player: Player,
    work: UnitOfWork,
    round_id: RoundId,
    bets: Sequence[RawBet],
    rules: RawRules | None,
) -> OpenSlip:
    """Every refusal. Like `place`, it is for a command that needs `Seats`."""
    work.table_set.table(round_id[0])
    round, seat = work.part(Seats).find(round_id, player)
    check_rules(rules, round.settings.rules)
    return slips.accept(player, work.signer, work.table_set, round, seat, bets)


def place(
    player: Player, work: UnitOfWork, round_id: RoundId, slip: OpenSlip, origin: payloads.Origin
) -> Entry:
    round, seat = work.part(Seats).find(round_id, player)
    slip = {**slip, "id": next_id(player)}
    entry = slips.place(player, work.signer, round, slip, origin)
    work.part(Seats).replace(round, player, [*seat, slip])
    return entry


def cancel(envelope: Envelope, round_id: RoundId, slip_id: str) -> Command:
    def decide(player: Player, work: UnitOfWork) -> Entry:
        round, seat = work.part(Seats).find(round_id, player)
        work.table_set.check_not_rewound()
        entry, seat = slips.cancel(
            player, work.signer, round, seat, slip_id, envelope.caller.origin
        )
        work.part(Seats).replace(round, player, seat)
        return entry

    dedup = DedupKey(cancellation_key(envelope.player, slip_id))
    return Command(envelope.caller, envelope.player, decide, dedup, ((Seats, round_id),))


def cancellation_key(player: str, slip_id: str) -> str:
    return dedup_key(player, "cancellation", slip_id)


class Seats(Part):
    """The rounds that a batch's commands name, and their players' seats in them."""

    def __init__(self, work: UnitOfWork) -> None:
        super().__init__(work)
        self._rounds: dict[RoundId, Round] = {}
        self._seats: dict[tuple[str, int, str], Seat] = {}
        self._changed: dict[tuple[str, int, str], Seat] = {}
        self._started: list[Round] = []

    def find(self, round_id: RoundId, player: Player) -> tuple[Round, Seat]:
        if round_id not in self._rounds:
            raise no_round(*round_id)
        return self._rounds[round_id], self._seats.get((*round_id, player.id), ())

    def replace(self, round: Round, player: Player, seat: Seat) -> None:
        """Call last: unlike a change to the player, this is not undone if the command fails."""
        key = (round.table, round.number, player.id)
        self._seats[key] = self._changed[key] = seat
        if not round.started:
            round = self._rounds[round.table, round.number] = round.start(self.work.signer.now)
            self._started.append(round)

    async def lock(self, wanted: Wanted) -> None:
        """Keep the open rounds from closing until this batch commits."""
        session, now = self.work.session, self.work.signer.now
        ids = {round_id for _, round_id in wanted}
        found = [round for id in ids if (round := await rounds.find(session, *id))]
        taking = [round for round in found if round.status == "open" and not round.is_due(now)]
        # A first slip starts the clock. Two writers that upgraded a shared lock would deadlock.
        starting = {round.table for round in taking if not round.started}
        for table in sorted({round.table for round in taking}):
            await tables.lock(session, table, shared=table not in starting)
        for round in taking:
            if locked := await rounds.find(session, round.table, round.number):
                found.append(locked)
        self._rounds = {(round.table, round.number): round for round in found}

    async def load(self, wanted: Wanted) -> None:
        seated: dict[RoundId, list[str]] = defaultdict(list)
        for player, round_id in wanted:
            seated[round_id].append(player)
        for round_id, ids in seated.items():
            for player, seat in (await seats.load(self.work.session, *round_id, ids)).items():
                self._seats[(*round_id, player)] = seat

    async def save(self) -> None:
        changed, started, self._changed, self._started = self._changed, self._started, {}, []
        await seats.save(self.work.session, changed)
        for round in started:
            if round.closes_at is None:
                await rounds.save(self.work.session, round)
            else:
                await announce(self.work, round)
