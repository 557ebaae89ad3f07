"""Deciding many commands in one unit of work, so that each succeeds or fails alone."""

import logging
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from thirtysix.engine.caller import Caller
from thirtysix.engine.unit_of_work import Part, UnitOfWork, Wanted
from thirtysix.house.entries import Entry
from thirtysix.house.player import Player
from thirtysix.receipts.signing import PublicKey
from thirtysix.rules.refusals import Code, Refusal, quoted
from thirtysix.store import journal
from thirtysix.store.journal import DedupKey, Stored

log = logging.getLogger(__name__)


class Command(NamedTuple):
    caller: Caller
    player: str
    decide: Callable[[Player, UnitOfWork], Entry]
    dedup: DedupKey | None = None
    needs: tuple[tuple[type[Part], object], ...] = ()  # other rows to load: a part, and its key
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


async def run_batch(work: UnitOfWork, commands: Sequence[Command]) -> list[Reply | Refusal]:
    done = await _load(work, commands)
    answers: list[Reply | Refusal] = []
    for command in commands:
        try:
            answers.append(_decide(work, command, done))
        except Refusal as refusal:
            answers.append(refusal.with_traceback(None))
        except Exception:
            log.exception("a command failed", extra={"player": command.player})
            answers.append(Refusal(Code.INTERNAL, "this request failed and changed nothing"))
    return answers


async def _load(work: UnitOfWork, commands: Sequence[Command]) -> dict[str, Stored]:
    """Gives the entries that earlier copies of these commands made, by their dedup keys."""
    wanted: dict[Part, Wanted] = defaultdict(list)
    for command in commands:
        for kind, key in command.needs:
            wanted[work.part(kind)].append((command.player, key))
    for part, keys in wanted.items():
        await part.lock(keys)
    await work.lock({command.player for command in commands})
    for part, keys in wanted.items():
        await part.load(keys)
    # Only after the players' locks: a twin request on another replica has committed by now.
    return await journal.by_dedup_key(work.session, [c.dedup.key for c in commands if c.dedup])


def _decide(work: UnitOfWork, command: Command, done: dict[str, Stored]) -> Reply:
    caller, player_id, decide, dedup, _, newcomer = command
    player = work.players.get(player_id)
    caller.check_not_revoked(player)
    if newcomer is not None:
        if player is not None:
            raise Refusal(Code.PLAYER_EXISTS, f"there is already a player {player_id}")
        player = newcomer
    if player is None:
        raise no_player(player_id)
    if dedup and (first := done.get(dedup.key)):
        if first.request_hash != dedup.request_hash:
            detail = "this Idempotency-Key was used for other content: send a new key"
            raise Refusal(Code.IDEMPOTENCY_CONFLICT, detail)
        return Reply.of(first, work.signer.secrets.signing_key.public_key, replayed=True)
    entry = work.change(player, lambda copy: decide(copy, work), dedup)
    if dedup:
        done[dedup.key] = Stored(entry.seq, entry.payload, entry.signature, dedup.request_hash)
    return Reply(entry.payload, entry.receipt)
