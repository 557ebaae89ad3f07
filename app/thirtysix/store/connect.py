"""Opening the database that a location names."""

from pathlib import Path

from thirtysix.store.database import Database, Location, StoreError
from thirtysix.store.sqlite import Sqlite


async def open_database(location: Location, migrate: bool = False) -> Database:
    """With `migrate`, the store is made or brought up to date. Without, it must be current."""
    if isinstance(location, Path):
        if not location.exists():
            if not migrate:
                raise StoreError(f"there is no store at {location}")
            location.touch(mode=0o600)
        return Sqlite(location, migrate)
    try:
        from thirtysix.store.postgres import Postgres
    except ImportError as error:
        advice = "PostgreSQL needs the extra 'postgres': in a clone, pip install '.[postgres]'"
        raise StoreError(advice) from error
    return await Postgres.open(location, migrate)
