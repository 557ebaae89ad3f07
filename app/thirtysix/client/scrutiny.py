"""Holding each reply against its receipt, the player's history and the request."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

import orjson

from thirtysix.client.errors import Error, Invalid, OutcomeUnknown, Refused, Unavailable
from thirtysix.client.exchange import Call, Exchange, Json, path, read
from thirtysix.client.steps import Flow
from thirtysix.client.witness import Witness, random_text
from thirtysix.fairness.proof.flaws import Flaw, Reason, Unreadable, expect
from thirtysix.fairness.proof.keyring import Keyring, take_apart
from thirtysix.replies import Entry, Page

_Entry = TypeVar("_Entry", bound=Entry)

_CATCH_UP_PAGE = 1000


class Scrutiny:
    """With `enabled` false, replies pass through unchecked and nothing extra is fetched."""

    def __init__(self, exchange: Exchange, keys: Keyring | None, enabled: bool) -> None:
        self.enabled = enabled
        self._exchange = exchange
        self._keys = keys
        self._witnesses: dict[str, Witness] = {}

    def keys(self) -> Flow[Keyring]:
        """Fetched once: a house that changed its key later could disown its receipts."""
        if self._keys is None:
            key_set = yield from self._exchange.json(Call("GET", path("signing-keys")))
            try:
                self._keys = self._keys or Keyring.read(key_set)
            except Unreadable as error:
                raise Error(f"the service's signing keys cannot be read: {error}") from None
        return self._keys

    def witness(self, player: str) -> Flow[Witness]:
        """The first call for a player checks their whole history."""
        witness = yield from self._witness(player)
        if witness.seq == 0:
            yield from self.catch_up(player)
        return witness

    def catch_up(self, player: str) -> Flow[Witness]:
        witness = yield from self._witness(player)
        while True:
            query = {"after": (after := witness.seq), "limit": _CATCH_UP_PAGE}
            call = Call("GET", path("players", player, "journal"), query=query)
            page = yield from self._exchange.reply(Page[Json], call)
            for seq, item in enumerate(page.items, after + 1):
                witness.take(str(item.get("receipt")), seq)
            if page.next is None or not page.items:
                return witness

    def entry(
        self, model: type[_Entry], player: str, reply: Json, view: Callable[[Json], Json] = dict
    ) -> Flow[_Entry]:
        """`view` turns the signed payload into the fields that the reply should have."""
        if self.enabled:
            witness = yield from self._witness(player)
            receipt, seq = str(reply.get("receipt")), reply.get("seq")
            seq = seq if isinstance(seq, int) else witness.seq + 1
            if seq > witness.seq + 1:
                yield from self.catch_up(player)
            witness.take(receipt, seq)
            with witness.judging(seq, receipt):
                for name, value in view(orjson.loads(take_apart(receipt.encode()).payload)).items():
                    expect(Reason.REPLY, f"the reply's {name}", reply.get(name), value)
        return read(model, reply)

    def enter(
        self,
        model: type[_Entry],
        player: str,
        call: Call,
        as_asked: Callable[[_Entry], None],
        check: Callable[[_Entry], Flow[None]] | None = None,
        adds_seed: bool = False,
    ) -> Flow[_Entry]:
        """Make an entry. `as_asked` raises a Flaw unless it is the entry that the caller meant.

        `check` is run besides, on an entry that is new rather than replayed. With `adds_seed`, the
        body has something of the client's own, so a caller's true repeat may look like a conflict.
        """
        fresh = call.key is None and call.method == "POST"
        call = replace(call, effect="repeatable", key=random_text() if fresh else call.key)
        if not self.enabled:
            return (yield from self._exchange.reply(model, call))
        witness = yield from self.witness(player)
        known = witness.seq
        try:
            reply = yield from self._exchange.json(call)
        except Invalid as refusal:
            if adds_seed and refusal.code == "idempotency_conflict":
                for first in (yield from self._made_with(model, player, call)):
                    if first.seq <= known and _passes(as_asked, first):
                        return first
            raise
        try:
            entry = yield from self.entry(model, player, reply)
            with witness.judging(entry.seq, entry.receipt):
                as_asked(entry)
                if fresh and entry.seq <= known:
                    raise Flaw(Reason.REPLY, "an old entry was given for a new request")
            if check and entry.seq > known:
                yield from check(entry)
        except (Refused, Unavailable) as error:
            detail = f"{call.method} {call.path} was answered, and could not be checked: {error}"
            raise OutcomeUnknown(detail, call.key) from error
        return entry

    def _made_with(self, model: type[_Entry], player: str, call: Call) -> Flow[list[_Entry]]:
        query = {"idempotency_key": call.key}
        page = yield from self._exchange.reply(
            Page[Json], Call("GET", path("players", player, "journal"), query=query)
        )
        needed = {name for name, field in model.model_fields.items() if field.is_required()}
        entries = []
        for item in page.items:
            if needed <= item.keys():  # other routes may have used the same key
                entries.append((yield from self.entry(model, player, item)))
        return entries

    def _witness(self, player: str) -> Flow[Witness]:
        keys = yield from self.keys()
        player = str(player)  # as in a path: a caller's number or UUID must not accuse the house
        witness = self._witnesses.get(player)
        witness = witness or self._witnesses.setdefault(player, Witness(player, keys))
        witness.check_good_faith()
        return witness


def _passes(check: Callable[[_Entry], None], entry: _Entry) -> bool:
    try:
        check(entry)
    except Flaw:
        return False
    return True
