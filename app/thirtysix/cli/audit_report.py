"""What an audit found, as text or JSON."""

from collections.abc import Iterator

from thirtysix.audit.report import Audit, Books, Place
from thirtysix.cli.verify_proof import counted, plain
from thirtysix.house.entries import Postings


def _named(place: Place) -> dict[str, object]:
    return {name: value for name, value in place._asdict().items() if value is not None}


def _columns(books: Books) -> dict[str, int]:
    accounts = {account: books.accounts[account] for account in Postings._fields}
    return accounts | {"sum": books.accounts.total()}


def as_json(audit: Audit) -> dict[str, object]:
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


def as_text(audit: Audit) -> Iterator[str]:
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
