"""The built-in craps strategies. Each could be copied into a user's file as it stands."""

import math
from typing import Literal

from thirtysix.sim.games.craps.table import CrapsTable


def back(table: CrapsTable, odds_bet: str, number: int, amount: float) -> None:
    """Take or lay odds once, for as much of `amount` as the table and the bankroll allow."""
    if amount != 0 and table.stake(odds_bet, number) == 0:
        table.bet(odds_bet, min(amount, table.max_odds(odds_bet, number), table.bankroll), number)


def place(table: CrapsTable, number: int, unit: float) -> None:
    """Keep a place bet up, rounded up to an amount that is paid in whole units."""
    if table.stake("place", number) == 0:
        step = 6 if number == 6 or number == 8 else 5
        table.bet("place", table.affordable(math.ceil(unit / step) * step), number)


class Pass:
    """The pass line, with `odds` times the bet behind it."""

    unit: float = 10
    odds: float = 0

    def start_round(self, table: CrapsTable) -> None:
        table.bet("pass", table.affordable(self.unit))

    def in_round(self, table: CrapsTable) -> None:
        back(table, "pass-odds", table.point, self.odds * self.unit)


class DontPass:
    """Don't pass, laying `odds` times the bet."""

    unit: float = 10
    odds: float = 0

    def start_round(self, table: CrapsTable) -> None:
        table.bet("dont-pass", table.affordable(self.unit))

    def in_round(self, table: CrapsTable) -> None:
        back(table, "dont-pass-odds", table.point, self.odds * self.unit)


class PassCome(Pass):
    """The pass line and up to `come` come bets, each with `odds` times the bet behind it."""

    come: int = 2
    odds: float = 2

    def start_round(self, table: CrapsTable) -> None:
        table.bet("pass", table.affordable(self.unit))
        self.back_new_come_bet(table)

    def in_round(self, table: CrapsTable) -> None:
        back(table, "pass-odds", table.point, self.odds * self.unit)
        self.back_new_come_bet(table)
        if table.count("come") < self.come:
            table.bet("come", table.affordable(self.unit))

    def back_new_come_bet(self, table: CrapsTable) -> None:
        number = table.total
        if 4 <= number <= 10 and number != 7 and table.stake("come", number) > 0:
            back(table, "come-odds", number, self.odds * self.unit)


class Field:
    """The field, on every roll."""

    unit: float = 10

    def start_round(self, table: CrapsTable) -> None:
        table.bet("field", table.affordable(self.unit))

    def in_round(self, table: CrapsTable) -> None:
        self.start_round(table)


class Place68:
    """Place the 6 and the 8."""

    unit: float = 10

    def in_round(self, table: CrapsTable) -> None:
        for number in (6, 8):
            place(table, number, self.unit)


class IronCross:
    """Place the 5, 6 and 8 and bet the field while there is a point: only a seven loses."""

    unit: float = 10

    def in_round(self, table: CrapsTable) -> None:
        for number in (5, 6, 8):
            place(table, number, self.unit)
        table.bet("field", table.affordable(self.unit))


class Buy:
    """Buy the number `on`: true odds, for a commission."""

    unit: float = 10
    on: Literal[4, 5, 6, 8, 9, 10] = 4
    _bet = "buy"

    def in_round(self, table: CrapsTable) -> None:
        if table.stake(self._bet, self.on) == 0:
            spare = table.bankroll - table.commission(self._bet, self.unit, self.on)
            if spare >= table.min_bet:
                table.bet(self._bet, min(self.unit, spare), self.on)


class Lay(Buy):
    """Lay the number `on`: true odds that a seven comes first, for a commission."""

    _bet = "lay"


STRATEGIES: dict[str, type] = {
    "pass": Pass,
    "dont-pass": DontPass,
    "pass-come": PassCome,
    "field": Field,
    "place-68": Place68,
    "iron-cross": IronCross,
    "buy": Buy,
    "lay": Lay,
}
