"""Running an audit, and showing what it found."""

import asyncio
import json
from collections.abc import Iterator
from pathlib import Path
from tempfile import SpooledTemporaryFile

import typer

from thirtysix.cli import data_folder
from thirtysix.cli.cores import Cores
from thirtysix.cli.failure import fail
from thirtysix.cli.progress import progress_bar
from thirtysix.cli.settings import Settings, store_settings
from thirtysix.cli.verify_proof import SPOOL_BYTES, counted, plain
from thirtysix.engine.audit.auditor import audit_store
from thirtysix.engine.audit.report import Audit, Books, Place
from thirtysix.fairness.vault import Vault
from thirtysix.house.entries import Postings
from thirtysix.store.connect import open_database
from thirtysix.store.database import StoreError, Unavailable


def run_audit(data: Path | None, database: str | None, as_json: bool) -> None:
    try:
        audit = asyncio.run(_audit(store_settings(data, database)))
    except StoreError as error:
        fail(str(error))
    except Unavailable as error:
        fail(f"the audit could not read the store: {error.__cause__ or error}")
    except OSError as error:
        fail(f"the audit could not finish: {error}")
    # The standard library's JSON, since sums can pass 64 bits.
    as_text = "\n".join(_as_text(audit))
    typer.echo(json.dumps(_as_json(audit), indent=2, default=ascii) if as_json else as_text)
    if audit.faults:
        raise typer.Exit(1)


async def _audit(settings: Settings) -> Audit:
    in_folder = settings.database is None and (settings.data_folder / "secret").exists()
    vault = Vault(data_folder.secret(settings)) if settings.secret or in_folder else None
    database = await open_database(settings.location)
    try:
        with (
            SpooledTemporaryFile(SPOOL_BYTES) as scratch,
            Cores() as cores,
            progress_bar("Auditing") as progress,
        ):
            return await audit_store(database, vault, scratch, cores.map, progress)
    finally:
        await database.close()


def _named(place: Place) -> dict[str, object]:
    return {name: value for name, value in place._asdict().items() if value is not None}


def _columns(books: Books) -> dict[str, int]:
    accounts = {account: books.accounts[account] for account in Postings._fields}
    return accounts | {"sum": books.accounts.total()}


def _as_json(audit: Audit) -> dict[str, object]:
    counts = ("players", "entries", "verified", "unrevealed", "rounds", "chains", "faults")
    return {
        "valid": not audit.faults,
        "kid": audit.kid,
        "with_secret": audit.with_secret,
        **{name: getattr(audit, name) for name in counts},
        "findings": [
            {**_named(place), "reason": reason, "detail": detail}
            for place, reason, detail in audit.findings
        ],
        "books": {currency: _columns(books) for currency, books in sorted(audit.books.items())},
    }


def _as_text(audit: Audit) -> Iterator[str]:
    yield f"key         {audit.kid}"
    for name in ("players", "entries", "rounds", "chains"):
        yield f"{name:<12}{getattr(audit, name):,}"
    yield f"verified    {counted(audit.verified, 'result')}, drawn again from the seeds"
    if not audit.with_secret:
        yield f"unrevealed  {counted(audit.unrevealed, 'spin')}, whose pockets are NOT verified"
        yield (
            "secret      not at hand, so the key is the store's own word, and seeds yet to be "
            "revealed are unchecked: set THIRTYSIX_SECRET to check them"
        )
    if audit.books:
        yield from ("", *_books_table(audit), "")
    for place, reason, detail in audit.findings:
        where = ", ".join(f"{name} {plain(str(value))}" for name, value in _named(place).items())
        yield f"{where or 'the store'} ({reason}): {detail}"
    if audit.faults:
        yield f"NOT VALID: faults found: {audit.faults:,}, listed: {len(audit.findings)}"
    elif audit.with_secret:
        yield "valid: every pocket, payout, balance and chain holds, and the books sum to zero"
    else:
        yield "valid so far: all that is revealed holds, and the books sum to zero"


def _books_table(audit: Audit) -> Iterator[str]:
    rows = [["minor units", *Postings._fields, "sum"]]
    for currency, books in sorted(audit.books.items()):
        rows.append([plain(currency), *(f"{amount:,}" for amount in _columns(books).values())])
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    for name, *cells in rows:
        yield "  ".join([name.ljust(first), *map(str.rjust, cells, widths)])
