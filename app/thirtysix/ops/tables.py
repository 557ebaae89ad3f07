"""The `--tables` option of `serve`."""

from pathlib import Path

from thirtysix.ops.failure import Failure, read_file
from thirtysix.rules.tables import BUILT_IN, Table
from thirtysix.rules.tables_file import BadTablesFile, read_tables


def load_tables(path: Path | None) -> dict[str, Table]:
    if path is None:
        return BUILT_IN
    try:
        return read_tables(read_file(path))
    except BadTablesFile as error:
        raise Failure(f"{path}: {error}") from None
