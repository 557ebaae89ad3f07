"""Opening a store, and checking that it belongs to this secret and this mode."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from thirtysix.engine.pit import Pit
from thirtysix.fairness.vault import Vault
from thirtysix.store import identity
from thirtysix.store.connect import open_database
from thirtysix.store.database import Location, StoreError
from thirtysix.store.identity import Identity


@asynccontextmanager
async def open_pit(
    location: Location, secret: str, demo: bool | None = None, upgrade: bool = False
) -> AsyncIterator[Pit]:
    """Given `demo`, the store is made or migrated, and must be of that kind.

    Else it must exist, and be in this release's format unless `upgrade` is set.
    """
    vault = Vault(secret)
    database = await open_database(location, migrate=demo is not None, upgrade=upgrade)
    try:
        found = await identity.read(database.reader)
        if found is None and demo is not None:
            async with database.write(alone=True) as session:
                found = await identity.read(session)
                if found is None:
                    found = Identity(demo, vault.secret_id, vault.signer.public_key.raw)
                    await identity.create(session, found)
        if found is None:
            raise StoreError("this store is empty: `thirtysix serve` sets it up")
        check_identity(found, vault, demo)
        pit = Pit(database, vault, found.demo)
        await pit.look(database.reader)
        yield pit
    finally:
        await database.close()


def check_identity(found: Identity, vault: Vault, demo: bool | None = None) -> None:
    if found.secret_id != vault.secret_id:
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
