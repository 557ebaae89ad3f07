"""`thirtysix audit`."""

from thirtysix.cli.options import Data, DatabaseUrl, Json


def audit(data: Data = None, database: DatabaseUrl = None, as_json: Json = False) -> None:
    """Recompute every pocket, payout, balance and chain in the store. It works while serving."""
    from thirtysix.cli.audit_store import run_audit

    run_audit(data, database, as_json)
