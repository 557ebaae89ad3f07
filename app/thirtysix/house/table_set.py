"""The tables that are in play, and whether they take bets."""

from typing import NamedTuple

from thirtysix.rules.refusals import Code, Damaged, Refusal, Unavailable, quoted
from thirtysix.rules.tables import Table


class TableSet(NamedTuple):
    version: int
    tables: dict[str, Table]
    paused: frozenset[str]
    all_paused: bool = False
    rewound: bool = False  # the store went back in time, so players may know what comes next
    damaged: frozenset[str] = frozenset()

    def table(self, name: str) -> Table:
        if name not in self.tables:
            if name in self.damaged:
                raise Damaged("table", name)
            detail = f"there is no table {quoted(name)}: use {', '.join(self.tables)}"
            raise Refusal(Code.NOT_FOUND, detail)
        return self.tables[name]

    def is_paused(self, name: str) -> bool:
        return self.all_paused or name in self.paused

    def check_takes_bets(self, name: str) -> None:
        self.check_not_rewound()
        if name in self.damaged:
            raise Damaged("table", name)
        if self.is_paused(name):
            raise Refusal(Code.TABLE_PAUSED, f"table {name} is paused and takes no new bets")

    def check_not_rewound(self) -> None:
        if self.rewound:
            raise Unavailable("the store has lost commits, and needs `thirtysix reseed`")
