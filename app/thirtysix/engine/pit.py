"""An open store with its secret: what every part of the engine works from."""

import secrets

from thirtysix.fairness.vault import Vault
from thirtysix.house.entries import Desk
from thirtysix.house.floor import Floor
from thirtysix.house.seeds import FreshSeeds
from thirtysix.store import identity, tables
from thirtysix.store.database import Database, Session


class Pit:
    def __init__(self, database: Database, vault: Vault, demo: bool) -> None:
        self.database = database
        self.vault = vault
        self.demo = demo
        self.floor = Floor(-1, {}, frozenset())

    async def look(self, session: Session) -> tuple[Desk, Floor]:
        """The time and the tables, as the database has them.

        Each transaction looks first, so no process settles under tables that were replaced.
        """
        version, now = await identity.pulse(session)
        floor = self.floor
        if floor.version != version:
            stored = {n: t for n, t in (await tables.every(session)).items() if t.position}
            settings = {name: table.settings for name, table in stored.items()}
            paused = frozenset(name for name, table in stored.items() if table.paused)
            floor = self.floor = Floor(version, settings, paused)
        return Desk(self.vault, self.demo, now), floor

    def new_seed_id(self) -> str:
        return self.vault.seed_id(secrets.token_bytes(16))

    def fresh_seeds(self) -> FreshSeeds:
        return FreshSeeds(self.new_seed_id(), self.new_seed_id(), secrets.token_hex(8))


def new_token_epoch() -> str:
    # Random, not a counter, so that going back to a backup revives no token.
    return secrets.token_hex(8)
