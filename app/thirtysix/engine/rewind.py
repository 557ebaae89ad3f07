"""Making a store safe to play on after it has gone back in time."""

from thirtysix.engine import dealing
from thirtysix.engine.pit import Pit, new_token_epoch
from thirtysix.engine.refunds import refund_private_holds
from thirtysix.house.seeds import reseed
from thirtysix.store import journal, players, rounds, tables


async def reseed_store(pit: Pit) -> int:
    """Retire every seed, chain and token, and refund all that is in play. Counts the players.

    Players may have seen the results of all of these. It is one transaction: all or nothing.
    """
    async with pit.database.write(alone=True) as session:
        desk, floor = await pit.look(session)
        # Removed tables too: one that comes back would otherwise start on its old next chain.
        for name, table in (await tables.every(session)).items():
            await dealing.wind_up(session, desk, name, "reseed")
            retired = await rounds.next_chain(session, name)
            if retired is not None:
                await rounds.save_chain(session, retired._replace(first_round=None))
            await dealing.commit_next_chain(session, pit, name, retired)
            if name in floor.tables:
                await dealing.open_next(session, pit, name, table.settings)
        await refund_private_holds(session, desk, "reseed", lambda _player, _table: True)
        after, count = "", 0
        while page := await players.page(session, after, 500):
            entries = [reseed(p, desk, pit.fresh_seeds(), new_token_epoch()) for p in page]
            await players.save(session, page)
            await journal.append(session, [(entry, None) for entry in entries])
            after, count = page[-1].id, count + len(page)
    return count
