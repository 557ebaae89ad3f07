"""`thirtysix audit`."""

import json

import typer

from thirtysix.cli.options import Data, DatabaseUrl, Json


def audit(data: Data = None, database: DatabaseUrl = None, as_json: Json = False) -> None:
    """Recompute every pocket, payout, balance and chain in the store. It works while serving."""
    from thirtysix.cli import audit_report
    from thirtysix.cli.progress import progress_bar
    from thirtysix.ops.audit import run_audit
    from thirtysix.ops.settings import store_settings

    with progress_bar("Auditing") as progress:
        found = run_audit(store_settings(data, database), progress)
    # The standard library's JSON, since sums can pass 64 bits.
    shown = json.dumps(audit_report.as_json(found), indent=2, default=ascii)
    typer.echo(shown if as_json else "\n".join(audit_report.as_text(found)))
    if found.faults:
        raise typer.Exit(1)
