"""Spins and slips, from a request to its reply."""

from collections.abc import Sequence

from thirtysix.engine.batch import Envelope, Reply
from thirtysix.engine.rounds import seating
from thirtysix.engine.rounds.seating import RoundId
from thirtysix.engine.unit_of_work import UnitOfWork
from thirtysix.engine.writer import Writer
from thirtysix.house.entries import Entry
from thirtysix.house.player import Player
from thirtysix.house.spin import Wager, spin
from thirtysix.rules.bets import RawBet
from thirtysix.rules.settlement import RawRules


class Betting:
    def __init__(self, writer: Writer, wallet: object = None) -> None:
        self._writer = writer

    async def spin(self, envelope: Envelope, wager: Wager) -> Reply:
        def decide(player: Player, work: UnitOfWork) -> Entry:
            return spin(player, work.signer, work.table_set, wager, envelope.caller.origin)

        return await self._writer.submit(envelope.command("spins", decide))

    async def place(
        self, envelope: Envelope, round_id: RoundId, bets: Sequence[RawBet], rules: RawRules | None
    ) -> Reply:
        def decide(player: Player, work: UnitOfWork) -> Entry:
            slip = seating.accept(player, work, round_id, bets, rules)
            return seating.place(player, work, round_id, slip, envelope.caller.origin)

        command = envelope.command("slips", decide)
        return await self._writer.submit(command._replace(needs=((seating.Seats, round_id),)))

    async def cancel(self, envelope: Envelope, round_id: RoundId, slip_id: str) -> Reply:
        return await self._writer.submit(seating.cancel(envelope, round_id, slip_id))
