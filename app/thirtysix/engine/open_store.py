"""A database that is open, with the secret that belongs to it: what the engine works from."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from secrets import token_bytes, token_hex

from thirtysix.engine import metrics
from thirtysix.engine.unit_of_work import UnitOfWork
from thirtysix.house.entries import EntrySigner
from thirtysix.house.seeds import FreshSeeds
from thirtysix.house.table_set import TableSet
from thirtysix.receipts.secrets import Secrets
from thirtysix.store import identity, tables
from thirtysix.store.connect import open_database
from thirtysix.store.database import Database, Session, StoreError
from thirtysix.store.database import Location as Location
from thirtysix.store.identity import Identity


class OpenStore:
    def __init__(self, database: Database, secrets: Secrets, demo: bool) -> None:
        self.database = database
        self.reader = database.reader
        self.secrets = secrets
        self.demo = demo
        self.table_set = TableSet(-1, {}, frozenset())  # as last loaded
        self.news = asyncio.Event()  # this process has committed an event

    @asynccontextmanager
    async def unit_of_work(self, alone: bool = False) -> AsyncIterator[UnitOfWork]:
        """All that the block changes is durable when it ends. `alone` excludes other writers."""
        async with self.database.write(alone) as session:
            # First, so that no process settles under tables that were replaced.
            work = UnitOfWork(session, *await self._load(session))
            yield work
            await work.save()
        metrics.count_entries(work.appended)
        if work.announced:
            self.news.set()

    async def load_tables(self) -> TableSet:
        return (await self._load(self.reader))[1]

    async def signer(self) -> EntrySigner:
        """At the present time by the database's clock."""
        return (await self._load(self.reader))[0]

    async def _load(self, session: Session) -> tuple[EntrySigner, TableSet]:
        version, now = await identity.version_and_time(session)
        table_set = self.table_set
        if table_set.version != version:
            table_set = self.table_set = await tables.in_play(session, version)
        return EntrySigner(self.secrets, self.demo, now), table_set

    def fresh_seeds(self) -> FreshSeeds:
        return FreshSeeds(new_seed_id(self.secrets), new_seed_id(self.secrets), token_hex(8))


def new_seed_id(secrets: Secrets) -> str:
    return secrets.seed_id(token_bytes(16))


def new_token_epoch() -> str:
    # Random, not a counter, so that going back to a backup revives no token.
    return token_hex(8)


@asynccontextmanager
async def open_store(
    location: Location, secret: str, demo: bool | None = None, upgrade: bool = False
) -> AsyncIterator[OpenStore]:
    """Given `demo`, the store is made or migrated, and must be of that kind.

    Else it must exist, and be in this release's format unless `upgrade` is set.
    """
    secrets = Secrets(secret)
    database = await open_database(location, migrate=demo is not None, upgrade=upgrade)
    try:
        found = await identity.read(database.reader)
        if found is None and demo is not None:
            async with database.write(alone=True) as session:
                found = await identity.read(session)
                if found is None:
                    found = Identity(demo, secrets.secret_id, secrets.signing_key.public_key.raw)
                    await identity.create(session, found)
        if found is None:
            raise StoreError("this store is empty: `thirtysix serve` sets it up")
        check_identity(found, secrets, demo)
        store = OpenStore(database, secrets, found.demo)
        await store.load_tables()
        yield store
    finally:
        await database.close()


def check_identity(found: Identity, secrets: Secrets, demo: bool | None = None) -> None:
    if found.secret_id != secrets.secret_id:
        raise StoreError(
            "this store was made with another secret. Set THIRTYSIX_SECRET to the one that it was "
            "made with, or put its `secret` file back: no other can reveal its seeds"
        )
    if demo is not None and found.demo != demo:
        raise StoreError(
            "this is a demo store, with play money: it opens only with --demo"
            if found.demo
            else "this store is for real money: it does not open with --demo"
        )
