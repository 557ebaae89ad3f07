"""Giving back the stakes that private spins left en prison."""

from collections.abc import Callable

from thirtysix.house.entries import Desk
from thirtysix.house.player import Player
from thirtysix.house.slips import refund
from thirtysix.store import journal, players
from thirtysix.store.database import Session


async def refund_private_holds(
    session: Session, desk: Desk, reason: str, stranded: Callable[[Player, str], bool]
) -> None:
    """At each table where `stranded(player, table)`. The caller is the only writer."""
    after = ""
    while page := await players.page(session, after, 500, holding=True):
        entries = [
            entry
            for player in page
            for table in sorted({held.table for held in player.held if held.round is None})
            if stranded(player, table) and (entry := refund(player, desk, table, None, (), reason))
        ]
        await players.save(session, page)
        await journal.append(session, [(entry, None) for entry in entries])
        after = page[-1].id
