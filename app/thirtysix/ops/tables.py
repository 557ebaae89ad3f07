"""The `--tables` option of `serve`, and what to warn of in a set of tables."""

from collections.abc import Mapping
from decimal import Decimal
from pathlib import Path

from thirtysix.ops.failure import Failure, read_file
from thirtysix.rules.bets import MAX_MONEY
from thirtysix.rules.tables import BUILT_IN, Table
from thirtysix.rules.tables_file import BadTablesFile, read_tables


def load_tables(path: Path | None) -> dict[str, Table]:
    if path is None:
        return BUILT_IN
    try:
        return read_tables(read_file(path))
    except BadTablesFile as error:
        raise Failure(f"{path}: {error}") from None


def cramped_currencies(tables: Mapping[str, Table]) -> list[str]:
    """A warning for each currency whose decimals keep a balance under a million."""
    decimals = {table.currency: table.decimals for table in tables.values()}
    return [
        f"with decimals = {count}, no balance can pass {largest:f} {currency}. Count in a larger "
        "minor unit: decimals cannot change once money is held"
        for currency, count in decimals.items()
        if (largest := Decimal(MAX_MONEY).scaleb(-count)) < 1_000_000
    ]
