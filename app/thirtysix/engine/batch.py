"""One transaction's worth of commands: load and lock, decide in memory, write once."""

import hmac
import logging
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

from thirtysix.engine.dealing import announce
from thirtysix.fairness.receipts import PublicKey
from thirtysix.house.entries import Desk, Entry
from thirtysix.house.floor import Floor
from thirtysix.house.player import Player
from thirtysix.house.rounds import Round
from thirtysix.house.slips import Seat
from thirtysix.rules.refusals import Code, Refusal, quoted
from thirtysix.store import journal, players, rounds, seats, tables
from thirtysix.store.database import Session
from thirtysix.store.journal import Once, Stored

log = logging.getLogger(__name__)

RoundId: TypeAlias = tuple[str, int]


class Command(NamedTuple):
    player: str
    decide: Callable[[Player, "Batch"], Entry]
    token_epoch: str | None = None  # of the token that asked; None for the operator
    once: Once | None = None
    round: RoundId | None = None
    newcomer: Player | None = None  # the row to start from, if this command makes the player


class Reply(NamedTuple):
    payload: bytes
    receipt: bytes
    replayed: bool = False

    @classmethod
    def of(cls, stored: Stored, key: PublicKey, replayed: bool = False) -> "Reply":
        return cls(stored.payload, key.receipt(stored.payload, stored.signature), replayed)

    def json(self) -> bytes:
        """The very bytes that were signed, with the receipt added."""
        return b'%b,"receipt":"%b"}' % (self.payload[:-1], self.receipt)


def no_player(player_id: str) -> Refusal:
    return Refusal(Code.NOT_FOUND, f"there is no player {quoted(player_id)}")


def no_round(table: str, number: int) -> Refusal:
    return Refusal(Code.NOT_FOUND, f"table {table} has not reached round {number}")


def check_token_epoch(player: Player | None, token_epoch: str) -> None:
    if player is None or not hmac.compare_digest(player.token_epoch, token_epoch):
        raise Refusal(Code.UNAUTHORIZED, "this token was revoked: ask the operator for a new one")


class Batch:
    def __init__(self, session: Session, desk: Desk, floor: Floor) -> None:
        self.desk = desk
        self.floor = floor
        self.entries: list[tuple[Entry, Once | None]] = []
        self.started: list[Round] = []
        self._session = session
        self._players: dict[str, Player] = {}
        self._done: dict[str, Stored] = {}
        self._rounds: dict[RoundId, Round] = {}
        self._seats: dict[tuple[str, int, str], Seat] = {}
        self._new_players: set[str] = set()
        self._changed_players: dict[str, Player] = {}
        self._changed_seats: dict[tuple[str, int, str], Seat] = {}

    async def run(self, commands: Sequence[Command]) -> list[Reply | Refusal]:
        await self._load(commands)
        answers: list[Reply | Refusal] = []
        for command in commands:
            try:
                answers.append(self._decide(command))
            except Refusal as refusal:
                answers.append(refusal.with_traceback(None))
            except Exception:
                log.exception("a command failed", extra={"player": command.player})
                answers.append(Refusal(Code.INTERNAL, "this request failed and changed nothing"))
        await self._write()
        return answers

    def seat(self, round_id: RoundId, player: Player) -> tuple[Round, Seat]:
        if round_id not in self._rounds:
            raise no_round(*round_id)
        return self._rounds[round_id], self._seats.get((*round_id, player.id), ())

    def reseat(self, round: Round, player: Player, seat: Seat) -> None:
        """Call last: unlike a change to the player, this is not undone if the command fails."""
        key = (round.table, round.number, player.id)
        self._seats[key] = self._changed_seats[key] = seat
        if not round.started:
            round = self._rounds[round.table, round.number] = round.start(self.desk.now)
            self.started.append(round)

    async def _load(self, commands: Sequence[Command]) -> None:
        session = self._session
        seated: dict[RoundId, list[str]] = defaultdict(list)
        for command in commands:
            if command.round:
                seated[command.round].append(command.player)
        if seated:
            await self._lock_rounds(list(seated))
        self._players = await players.lock(session, {command.player for command in commands})
        # Only after the players' locks: a twin request on another replica has committed by now.
        self._done = await journal.by_once_key(session, [c.once.key for c in commands if c.once])
        for round_id, ids in seated.items():
            for player_id, seat in (await seats.load(session, *round_id, ids)).items():
                self._seats[(*round_id, player_id)] = seat

    async def _lock_rounds(self, ids: list[RoundId]) -> None:
        """Keep the open ones from closing until this batch commits."""
        found = [round for id in ids if (round := await rounds.find(self._session, *id))]
        now = self.desk.now
        taking = [round for round in found if round.status == "open" and not round.is_due(now)]
        # A first slip starts the clock. Two writers that upgraded a shared lock would deadlock.
        starting = {round.table for round in taking if not round.started}
        for table in sorted({round.table for round in taking}):
            await tables.lock(self._session, table, shared=table not in starting)
        for round in taking:
            if locked := await rounds.find(self._session, round.table, round.number):
                found.append(locked)
        self._rounds = {(round.table, round.number): round for round in found}

    def _decide(self, command: Command) -> Reply:
        player_id, decide, token_epoch, once, _, newcomer = command
        player = self._players.get(player_id)
        if token_epoch is not None:
            check_token_epoch(player, token_epoch)
        if newcomer is not None:
            if player is not None:
                raise Refusal(Code.PLAYER_EXISTS, f"there is already a player {player_id}")
            player = newcomer
        if player is None:
            raise no_player(player_id)
        if once and (first := self._done.get(once.key)):
            if first.request_hash != once.request_hash:
                detail = "this Idempotency-Key was used for other content: send a new key"
                raise Refusal(Code.IDEMPOTENCY_CONFLICT, detail)
            return Reply.of(first, self.desk.vault.signer.public_key, replayed=True)
        player = player.copy()
        entry = decide(player, self)
        self._players[player_id] = self._changed_players[player_id] = player
        self.entries.append((entry, once))
        if newcomer is not None:
            self._new_players.add(player_id)
        if once:
            self._done[once.key] = Stored(
                entry.seq, entry.payload, entry.signature, once.request_hash
            )
        return Reply(entry.payload, entry.receipt)

    async def _write(self) -> None:
        session, changed = self._session, self._changed_players
        await players.add(session, [changed.pop(id) for id in sorted(self._new_players)])
        await players.save(session, changed.values())
        await journal.append(session, self.entries)
        await seats.save(session, self._changed_seats)
        for round in self.started:
            if round.closes_at is None:
                await rounds.save(session, round)
            else:
                await announce(session, round)
