"""`thirtysix rotate-secret` and `copy`, which move a store to a new secret or a new database."""

from typing import Annotated

from typer import Exit, Option, echo

from thirtysix.cli.options import Data, DatabaseUrl


def rotate_secret(data: Data = None, database: DatabaseUrl = None) -> None:
    """Change from THIRTYSIX_SECRET to THIRTYSIX_NEW_SECRET. Stop the service first."""
    from thirtysix.ops.rotate_secret import run_rotate_secret

    run_rotate_secret(data, database, echo)


def copy(
    to: Annotated[str, Option(metavar="URL", help="An empty PostgreSQL database.")],
    data: Data = None,
) -> None:
    """Copy the SQLite store to PostgreSQL, audit the copy, and retire the original."""
    from thirtysix.cli import audit_report
    from thirtysix.cli.progress import progress_bar
    from thirtysix.ops.copy import FaultyCopy, run_copy

    try:
        with progress_bar("Copying and auditing") as progress:
            said = run_copy(data, to, progress)
    except FaultyCopy as faulty:
        echo("\n".join(audit_report.as_text(faulty.audit)))
        echo(faulty, err=True)
        raise Exit(1) from None
    echo(said)
