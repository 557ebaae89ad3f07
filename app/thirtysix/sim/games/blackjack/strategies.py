"""The built-in blackjack strategies. Each could be copied into a user's file as it stands."""

import math
from typing import Literal

from thirtysix.sim.games.blackjack.table import BlackjackTable

ACE = 11
# The dealer's lowest card against which a hand is doubled, up to a 6. 0 is never.
DoubleFrom = Literal[0, 2, 3, 4, 5, 6]


class FlatBettor:
    unit: float = 10

    def start_round(self, table: BlackjackTable) -> None:
        table.bet(table.affordable(self.unit))


class BasicStrategy(FlatBettor):
    """Basic strategy for four decks or more.

    A2 to A5 are doubled when the dealer shows from `a2` (and so on) up to 6, and hit otherwise.
    """

    a2: DoubleFrom = 5
    a3: DoubleFrom = 5
    a4: DoubleFrom = 4
    a5: DoubleFrom = 4

    def in_round(self, table: BlackjackTable) -> None:
        total, dealer = table.total, table.dealer_card
        if table.can_split and self._splits(table.pair, dealer):
            table.split()
        elif table.can_double and self._doubles(table, total, dealer):
            table.double()
        elif self._stands(table.soft, total, dealer):
            table.stand()
        else:
            table.hit()

    def _splits(self, pair: int, dealer: int) -> bool:
        if pair == 2 or pair == 3 or pair == 7:
            return dealer <= 7
        if pair == 4:
            return 5 <= dealer <= 6
        if pair == 6:
            return dealer <= 6
        if pair == 9:
            return dealer <= 9 and dealer != 7
        return pair == 8 or pair == ACE

    def _doubles(self, table: BlackjackTable, total: int, dealer: int) -> bool:
        bolder = table.dealer_hits_soft_17
        if table.soft:
            a7, a8 = (2, 6) if bolder else (3, 0)
            lowest = (0, self.a2, self.a3, self.a4, self.a5, 3, a7, a8, 0)[total - 12]
            return 0 < lowest <= dealer <= 6
        if total == 11:
            return dealer < ACE or bolder
        return (total == 10 and dealer <= 9) or (total == 9 and 3 <= dealer <= 6)

    def _stands(self, soft: bool, total: int, dealer: int) -> bool:
        if soft:
            return total >= 19 or (total == 18 and dealer <= 8)
        return total >= 17 or (total >= 13 and dealer <= 6) or (total == 12 and 4 <= dealer <= 6)


class Mimic(FlatBettor):
    """Play as the dealer does: draw to 17, and never double or split."""

    def in_round(self, table: BlackjackTable) -> None:
        if table.total < 17 or (table.total == 17 and table.soft and table.dealer_hits_soft_17):
            table.hit()
        else:
            table.stand()


class NeverBust(FlatBettor):
    """Draw only when no card can bust the hand, and stand on soft 18."""

    def in_round(self, table: BlackjackTable) -> None:
        if table.total < (18 if table.soft else 12):
            table.hit()
        else:
            table.stand()


class HiLo(BasicStrategy):
    """Basic strategy, betting one unit for each point of the hi-lo true count, up to `spread`."""

    spread: int = 8

    def start_round(self, table: BlackjackTable) -> None:
        count = -table.seen(10) - table.seen(ACE)
        for points in range(2, 7):
            count += table.seen(points)
        units = min(math.floor(count / table.decks_left), self.spread)
        table.bet(table.affordable(max(self.unit, min(self.unit * units, table.max_bet))))


STRATEGIES: dict[str, type] = {
    "basic": BasicStrategy,
    "mimic": Mimic,
    "never-bust": NeverBust,
    "hi-lo": HiLo,
}
