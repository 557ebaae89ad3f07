"""`thirtysix backup`, `restore` and `reseed`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, echo

from thirtysix.cli.options import Data, DatabaseUrl


def backup(file: Annotated[Path, Argument(help="A new file.")], data: Data = None) -> None:
    """Copy the SQLite store to a file. It works while serving, and leaves out the secret."""
    from thirtysix.ops.backup import run_backup

    run_backup(file.expanduser(), data, echo)


def restore(file: Annotated[Path, Argument(help="A backup.")], data: Data = None) -> None:
    """Replace the SQLite store with a reseeded backup. The store that it replaces is kept."""
    from thirtysix.ops.backup import run_restore

    run_restore(file.expanduser(), data, echo)


def reseed(data: Data = None, database: DatabaseUrl = None) -> None:
    """Retire every seed, chain and token, after a store has gone back in time."""
    from thirtysix.ops.backup import run_reseed

    run_reseed(data, database, echo)
