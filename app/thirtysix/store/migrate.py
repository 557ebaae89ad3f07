"""Bringing a store's schema up to this release, with Alembic."""

from typing import Literal, TypeAlias

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection

from thirtysix.store.database import StoreError

# The most that opening a store may do to its schema.
Change: TypeAlias = Literal["make", "upgrade"] | None


def prepare_schema(connection: Connection, migrate: Change) -> None:
    """Runs inside the caller's transaction, which shuts out any other migrator."""
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "thirtysix.store:migrations")
    scripts = ScriptDirectory.from_config(config)
    found = MigrationContext.configure(connection).get_current_revision()
    if found == scripts.get_current_head():
        return
    if found is not None and found not in {s.revision for s in scripts.walk_revisions()}:
        raise StoreError(
            f"this store is in format {found!a}, from a newer release than this one. "
            "It is untouched: upgrade thirtysix to open it"
        )
    if migrate is None or (found is None and migrate != "make"):
        what = "is not a thirtysix store" if found is None else "is from an older release"
        raise StoreError(f"this database {what}: `thirtysix serve` sets it up")
    command.upgrade(config, "head")
