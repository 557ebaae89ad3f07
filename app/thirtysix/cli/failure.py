"""How a command ends on a user's mistake: a message and exit status 2, with no traceback."""

from pathlib import Path
from typing import NoReturn

import typer


def fail(message: str) -> NoReturn:
    typer.echo(f"thirtysix: {message}", err=True)
    raise typer.Exit(2)


def read_file(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        fail(f"cannot read {path}: {error.strerror}")
