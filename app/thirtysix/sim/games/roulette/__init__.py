"""Roulette, at any of the service's tables."""

from collections.abc import Mapping

from thirtysix.rules.tables import BUILT_IN
from thirtysix.rules.tables import Table as TableSettings
from thirtysix.sim.errors import SimulationError, choose_from
from thirtysix.sim.game import Game, Rules
from thirtysix.sim.games.roulette.dealer import Croupier
from thirtysix.sim.games.roulette.layout import Layout, Limits
from thirtysix.sim.games.roulette.strategies import STRATEGIES
from thirtysix.sim.money import LARGEST_BET


class RouletteRules(Rules):
    table: str = "european"


class Roulette(Game):
    name = "roulette"
    strategies = STRATEGIES
    rules: RouletteRules

    def __init__(self, tables: Mapping[str, TableSettings] = BUILT_IN) -> None:
        self._tables = {**tables} | {id: t for id, t in BUILT_IN.items() if id not in tables}
        self._keeps_maximums = True
        self.rules = RouletteRules()
        if self.rules.table not in tables:
            self.rules.table = next(iter(tables))

    def set_rules(self, given: Mapping[str, object]) -> None:
        """The table's limits are the defaults. A given max_bet replaces all of its maximums."""
        name = str(given.get("table", self.rules.table))
        if name not in self._tables:
            raise SimulationError(f"there is no table {name!r}{choose_from(name, self._tables)}")
        limits = Limits.of(self._tables[name])
        self.rules.min_bet = limits.min_stake / 100
        self.rules.max_bet = min(limits.max_total / 100, LARGEST_BET)
        self._keeps_maximums = not given.keys() & {"max_bet", "max-bet"}
        super().set_rules(given)

    def choices(self, rule: str) -> tuple[object, ...]:
        return tuple(self._tables) if rule == "table" else ()

    def new_dealer(self) -> Croupier:
        seat, table = self.new_seat(), self._tables[self.rules.table]
        limits = Limits.of(table) if self._keeps_maximums else Limits()
        return Croupier(seat, Layout(seat, table, limits))
