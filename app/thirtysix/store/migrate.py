"""Bringing a store's schema up to this release, with Alembic."""

import logging
import re
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Literal, TypeAlias

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, event

from thirtysix.store.database import StoreError

log = logging.getLogger(__name__)

# The most that opening a store may do to its schema.
Change: TypeAlias = Literal["make", "upgrade"] | None

_REPORT_SECONDS = 2


class NoStore(StoreError):
    """The database has never been set up."""


class OlderFormat(StoreError):
    """It needs an upgrade, and was opened by a command that makes none."""


def is_behind(connection: Connection, migrate: Change) -> bool:
    """Whether it needs an upgrade, which `migrate` must then allow. This takes no lock."""
    scripts, found = ScriptDirectory.from_config(_config(connection)), _format(connection)
    if found == scripts.get_current_head():
        return False
    if found is not None and found not in {s.revision for s in scripts.walk_revisions()}:
        raise StoreError(
            f"this store is in format {found!a}, from a newer release than this one. "
            "It is untouched: upgrade thirtysix to open it"
        )
    if found is None and migrate != "make":
        raise NoStore("this database is not a thirtysix store: `thirtysix serve` sets it up")
    if migrate is None:
        raise OlderFormat("this database is from an older release: `thirtysix serve` upgrades it")
    return True


def upgrade(connection: Connection, migrate: Change) -> None:
    """Runs inside the caller's transaction, which shuts out any other migrator."""
    if is_behind(connection, migrate):
        with _reporting(connection) if _format(connection) else nullcontext():
            command.upgrade(_config(connection), "head")


def report(connection: Connection, what: str, done: int, total: int) -> None:
    """For a long step of a migration to say how far it has come, as in "entries added up"."""
    connection.info["counted"] = f"{done:,} of {total:,} {what}" if done < total else None


def _config(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "thirtysix.store:migrations")
    return config


def _format(connection: Connection) -> str | None:
    return MigrationContext.configure(connection).get_current_revision()


@contextmanager
def _reporting(connection: Connection) -> Iterator[None]:
    """From a thread, since one statement can take most of the time."""
    notes, began, finished = connection.info, time.monotonic(), threading.Event()

    def say(progress: str) -> None:
        log.warning("upgrading the store: %s", progress)

    def note(_connection: object, _cursor: object, statement: str, *_: object) -> None:
        index = re.match(r"\s*CREATE (?:UNIQUE )?INDEX (\w+)", statement)
        notes["doing"] = f"building the index {index[1]}" if index else "changing its tables"

    def keep_saying() -> None:
        while not finished.wait(_REPORT_SECONDS):
            say(f"{notes.get('counted') or notes.get('doing')}, {time.monotonic() - began:.0f} s")

    event.listen(connection, "before_cursor_execute", note)
    say(f"from format {_format(connection)}. If this is stopped, the store stays as it was")
    reporter = threading.Thread(target=keep_saying, daemon=True)
    reporter.start()
    try:
        yield
    finally:
        finished.set()
        reporter.join()
    say(f"committing, {time.monotonic() - began:.0f} s")
