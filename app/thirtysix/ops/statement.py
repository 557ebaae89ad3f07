"""Reading a wallet's statement: a CSV file, as a spreadsheet saves it in any country."""

import csv
import io
import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

import webencodings

from thirtysix.ops.failure import Failure
from thirtysix.rules.refusals import quoted

COLUMNS = ("id", "kind", "amount", "currency")
KINDS = ("bet", "win", "rollback")

Mark: TypeAlias = Literal[".", ","]

_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 50  # rows
_AMOUNTS: dict[Mark, re.Pattern[str]] = {
    ".": re.compile(r"([0-9]{1,30}|[1-9][0-9]{0,2}(?:,[0-9]{3}){1,9})(?:\.([0-9]{1,30}))?"),
    ",": re.compile(r"([0-9]{1,30}|[1-9][0-9]{0,2}(?:\.[0-9]{3}){1,9})(?:,([0-9]{1,30}))?"),
}
# Spaces and apostrophes between thousands, and a currency's sign.
_DECORATION = re.compile(r"[\s'’€$£¥]")


class Line(NamedTuple):
    number: int
    id: str
    kind: str
    amount: Decimal  # in the currency's main unit, without its sign
    currency: str


class _Row(NamedTuple):
    number: int
    id: str
    kind: str
    amount: str
    currency: str


def read_statement(file: Path, mark: Mark | None = None) -> list[Line]:
    try:
        text, _ = webencodings.decode(file.read_bytes(), "utf-8")
        rows = list(_rows(text))
        mark = mark or _decimal_mark(rows)
        return [Line(r.number, r.id, r.kind, _amount(r, mark), r.currency) for r in rows]
    except OSError as error:
        raise Failure(f"cannot read {file}: {error.strerror}") from None
    except (ValueError, csv.Error) as error:
        raise Failure(f"{file}: {error}") from None


def _rows(text: str) -> Iterator[_Row]:
    separator, header_line, header = _header(text)
    places = [header.index(name) for name in COLUMNS]
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    for cells in reader:
        number = reader.line_num
        if number <= header_line or _names(cells) == header:
            continue
        id, kind, amount, currency = (cells[at].strip() if at < len(cells) else "" for at in places)
        kind = kind.lower()
        # A finish moves no money. A row with no kind is empty, a note or a total.
        if kind == "finish" or (not kind and not _is_call_id(id)) or (not id and kind not in KINDS):
            continue
        if any(cell.strip() for cell in cells[len(header) :]):
            raise ValueError(
                f"line {number} has more cells than the header: quote any {separator!r}"
            )
        if kind not in KINDS:
            raise ValueError(f"line {number}: the kind {quoted(kind)} is not bet, win or rollback")
        if not id or not currency:
            raise ValueError(f"line {number} has no {'currency' if id else 'id'}")
        # The rollback of a bet that the wallet never saw may have none.
        if not amount and kind != "rollback":
            raise ValueError(f"line {number} has no amount")
        yield _Row(number, id.lower(), kind, _bare(amount), currency.upper())


def _is_call_id(text: str) -> bool:
    return re.fullmatch(r"[0-9a-fA-F-]{36}", text) is not None


def _names(cells: list[str]) -> list[str]:
    return [cell.strip().lower() for cell in cells]


def _header(text: str) -> tuple[str, int, list[str]]:
    """The separator is the one that gives a row with our columns."""
    nearest: set[str] = set()
    if "\0" in text[:4096]:
        raise ValueError("this is not a text file: save it as CSV")
    for separator in _SEPARATORS:
        reader = csv.reader(
            io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True
        )
        for names in map(_names, islice(reader, _HEADER_WITHIN)):
            found = set(COLUMNS).intersection(names)
            if len(found) == len(COLUMNS):
                if twice := [name for name in COLUMNS if names.count(name) > 1]:
                    raise ValueError(f"it has two columns named {twice[0]}")
                return separator, reader.line_num, names
            nearest = max(nearest, found, key=len)
    missing = ", ".join(name for name in COLUMNS if name not in nearest)
    raise ValueError(f"its header should name id, kind, amount and currency, and lacks {missing}")


def _bare(amount: str) -> str:
    """The kind says which way the money went, so a sign, in any spelling, says nothing more."""
    amount = _DECORATION.sub("", amount)
    if amount.startswith("(") and amount.endswith(")"):
        return amount[1:-1]
    return re.sub(r"^[-+−]|-$", "", amount, count=1) or "0"


def _read(amount: str, mark: Mark) -> Decimal | None:
    if found := _AMOUNTS[mark].fullmatch(amount):
        return Decimal(f"{re.sub('[.,]', '', found[1])}.{found[2] or ''}")
    return None


def _amount(row: _Row, mark: Mark) -> Decimal:
    if (amount := _read(row.amount, mark)) is None:
        detail = f"{quoted(row.amount)} is not an amount like 1{mark}50"
        raise ValueError(f"line {row.number}: {detail}")
    return amount


def _decimal_mark(rows: list[_Row]) -> Mark:
    """The first amount that can be read only one way decides for the whole file."""
    doubtful = None
    for row in rows:
        point, comma = _read(row.amount, "."), _read(row.amount, ",")
        if (point is None) != (comma is None):
            return "," if point is None else "."
        if point != comma:
            doubtful = doubtful or row
    if doubtful:
        raise ValueError(
            f"line {doubtful.number}: {doubtful.amount} may have decimals or thousands. "
            "Say which mark starts the decimals, with --decimal-mark"
        )
    return "."
