"""One transaction's changes: decided in memory, and saved together. Only this appends entries."""

from collections.abc import AsyncIterator, Callable, Iterable
from typing import Any, TypeAlias, TypeVar, cast

from thirtysix.house.entries import Entry, EntrySigner
from thirtysix.house.player import Player
from thirtysix.house.table_set import TableSet
from thirtysix.store import journal, players
from thirtysix.store.database import Session
from thirtysix.store.journal import DedupKey

# What a batch's commands need of a part: for each, its player and the part's own key.
Wanted: TypeAlias = list[tuple[str, Any]]


class Part:
    """Rows of another kind that change with the players', in the same commit."""

    def __init__(self, work: "UnitOfWork") -> None:
        self.work = work

    async def lock(self, wanted: Wanted) -> None:
        """Runs before the players are locked."""

    async def load(self, wanted: Wanted) -> None:
        """Runs once they are."""

    async def save(self) -> None:
        """Write what has changed since the last call."""


_P = TypeVar("_P", bound=Part)
_E = TypeVar("_E", bound=Entry | None)


class UnitOfWork:
    def __init__(self, session: Session, signer: EntrySigner, table_set: TableSet) -> None:
        self.session = session
        self.signer = signer
        self.table_set = table_set
        self.players: dict[str, Player] = {}
        self.appended: list[tuple[str, str | None]] = []  # each entry's type and table
        self.announced = False  # it has added an event
        self._changed: dict[str, Player] = {}
        self._new: set[str] = set()
        self._entries: list[tuple[Entry, DedupKey | None]] = []
        self._parts: dict[type[Part], Part] = {}

    async def lock(self, ids: Iterable[str]) -> None:
        """Put these in `players`, in place of any before. Nothing unsaved may touch them."""
        self.players = await players.lock(self.session, ids)

    async def every_player(self, holding: bool = False) -> AsyncIterator[Player]:
        """For a unit that writes alone. With `holding`, only those with a stake en prison."""
        after = ""
        await self.save()
        while ids := await players.ids(self.session, after, 500, holding):
            await self.lock(ids)
            for player in list(self.players.values()):
                yield player
            await self.save()
            after = ids[-1]

    def part(self, kind: type[_P]) -> _P:
        if kind not in self._parts:
            self._parts[kind] = kind(self)
        return cast("_P", self._parts[kind])

    def change(
        self, player: Player, decide: Callable[[Player], _E], dedup: DedupKey | None = None
    ) -> _E:
        """Let `decide` change a copy of the player. If it raises, nothing has changed.

        Every entry that it signs is appended, and the one that it returns is marked with `dedup`.
        """
        signed, is_new = self.signer.signed, player.seq == 0
        signed.clear()
        player = player.copy()
        result = decide(player)
        self.players[player.id] = self._changed[player.id] = player
        self._entries += [(entry, dedup if entry is result else None) for entry in signed]
        if is_new:
            self._new.add(player.id)
        return result

    async def save(self) -> None:
        """The end of the unit does this. Long work does it as it goes, to bound its memory."""
        session, changed, new, entries = self.session, self._changed, self._new, self._entries
        self._changed, self._new, self._entries = {}, set(), []
        await players.add(session, [changed.pop(id) for id in sorted(new)])
        await players.save(session, changed.values())
        await journal.append(session, entries)
        self.appended += [(entry.type, entry.table) for entry, _ in entries]
        for part in self._parts.values():
            await part.save()
