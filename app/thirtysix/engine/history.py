"""Reading a player's past from the journal."""

import asyncio
import re
from collections.abc import AsyncIterator
from typing import Any

import orjson

from thirtysix.engine.batch import SPARE, Reply, no_player
from thirtysix.engine.caller import Caller
from thirtysix.engine.commands import KEYED_ACTIONS
from thirtysix.engine.open_store import OpenStore
from thirtysix.engine.rounds.lifecycle import outcome_key
from thirtysix.engine.rounds.seating import cancellation_key
from thirtysix.house.entries import EntrySigner
from thirtysix.house.player import Player
from thirtysix.receipts.signing import PROOF_FORMAT
from thirtysix.rules.refusals import Code, Damaged, Refusal, quoted
from thirtysix.store import journal, players
from thirtysix.store.journal import Listing as Listing
from thirtysix.store.journal import Stored, dedup_key

_ENTRY_ID = re.compile(r"([1-9][0-9]{0,15})-[0-9a-f]{16}")
_PROOF_STEP = 100
_PAGE_STEP = 100
# A thousand entries of 500 bets each would make a reply of 70 MB.
MAX_PAGE_BYTES = 2_000_000


class History:
    def __init__(self, store: OpenStore) -> None:
        self._store = store
        self._reader = store.reader

    async def player(self, player_id: str) -> Player:
        found = await players.load(self._reader, player_id)
        if player_id not in found.players:
            raise Damaged("player", player_id) if found.damaged else no_player(player_id)
        return found.players[player_id]

    async def check_not_revoked(self, caller: Caller) -> None:
        if caller.role == "player":
            found = await players.load(self._reader, caller.name)
            if found.damaged:
                raise Damaged("player", caller.name)
            caller.check_not_revoked(found.players.get(caller.name))

    async def page(self, player: str, listing: Listing, beyond: int, limit: int) -> list[Stored]:
        return await journal.page(self._reader, player, listing, beyond, limit)

    async def light_page(
        self, player: str, listing: Listing, beyond: int, limit: int
    ) -> tuple[list[Stored], bool]:
        """As `page`, and whether it stopped short for its size, with more entries to come."""
        rows: list[Stored] = []
        while wanted := min(limit - len(rows), _PAGE_STEP):
            step = await self.page(player, listing, rows[-1].seq if rows else beyond, wanted)
            if step and sum(len(row.payload) for row in rows) > MAX_PAGE_BYTES:
                return rows, True
            rows += step
            if len(step) < wanted:
                break
        return rows, False

    async def by_idempotency_key(self, player: str, key: str) -> list[Stored]:
        keys = [
            dedup_key(player, action, key) + end for action in KEYED_ACTIONS for end in ("", SPARE)
        ]
        return sorted((await journal.by_dedup_key(self._reader, keys)).values())

    def json(self, stored: Stored) -> bytes:
        return Reply.of(stored, self._store.keys).json()

    async def entry(self, player: str, type: str, entry_id: str) -> dict[str, Any]:
        """A spin or a slip, as it was first answered."""
        shape = _ENTRY_ID.fullmatch(entry_id)
        stored = await journal.find(self._reader, player, int(shape[1])) if shape else None
        found: dict[str, Any] = orjson.loads(self.json(stored)) if stored else {}
        if (found.get("type"), found.get("id")) != (type, entry_id):
            raise Refusal(Code.NOT_FOUND, f"player {player} has no {type} {quoted(entry_id)}")
        return found

    async def slip(self, player: str, slip_id: str) -> dict[str, Any]:
        """The slip as it stands, with the fields and receipt of the latest entry about it."""
        slip = await self.entry(player, "slip", slip_id)
        keys = [
            cancellation_key(player, slip_id),
            outcome_key(player, slip["table"], slip["round"]),
        ]
        found = await journal.by_dedup_key(self._reader, keys)
        stored = found.get(keys[0]) or found.get(keys[1])
        if stored is None:
            return slip
        entry: dict[str, Any] = orjson.loads(self.json(stored))
        if entry["type"] == "cancellation":
            return entry
        own: dict[str, Any] = next(item for item in entry.pop("slips") if item["id"] == slip_id)
        if entry["type"] == "round":
            return slip | entry | own | {"status": "settled"}
        del entry["held"], entry["amount"]
        return slip | entry | {"status": "refunded"}

    async def proof(self, player: Player, signer: EntrySigner) -> AsyncIterator[bytes]:
        """The proof file up to the player as given. Entries never change, so it needs no lock."""
        keys = self._store.keys
        yield orjson.dumps({"format": PROOF_FORMAT, "keys": [key.jwk for key in keys]}) + b"\n"
        line = b'{"receipt":"%b"}\n'
        for done in range(0, player.seq, _PROOF_STEP):
            page = await self.page(player.id, "oldest", done, min(_PROOF_STEP, player.seq - done))
            yield b"".join(line % e.receipt(keys) for e in page)
            await asyncio.sleep(0)  # SQLite reads never yield, and spins must get their turn
        yield line % signer.end_of_proof(player)
