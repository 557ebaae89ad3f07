"""Revoking a player's tokens."""

from thirtysix.engine.batch import no_player
from thirtysix.engine.caller import Caller
from thirtysix.engine.office.actions import record
from thirtysix.engine.open_store import OpenStore, new_token_epoch
from thirtysix.store import players


async def revoke(store: OpenStore, caller: Caller, player: str) -> None:
    async with store.unit_of_work() as work:
        if not await players.set_token_epoch(work.session, player, new_token_epoch()):
            raise no_player(player)
        record(work, caller, "revoke_tokens", player=player)
