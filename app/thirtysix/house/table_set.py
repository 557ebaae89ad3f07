"""The tables that are in play."""

from typing import NamedTuple

from thirtysix.rules.refusals import Code, Refusal, quoted
from thirtysix.rules.tables import Table


class TableSet(NamedTuple):
    version: int
    tables: dict[str, Table]
    paused: frozenset[str]

    def table(self, name: str) -> Table:
        if name not in self.tables:
            detail = f"there is no table {quoted(name)}: use {', '.join(self.tables)}"
            raise Refusal(Code.NOT_FOUND, detail)
        return self.tables[name]

    def check_not_paused(self, name: str) -> None:
        if name in self.paused:
            raise Refusal(Code.TABLE_PAUSED, f"table {name} is paused and takes no new bets")
