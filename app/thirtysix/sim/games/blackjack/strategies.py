"""The built-in blackjack strategies. Each could be copied into a user's file as it stands."""

import math
from typing import Literal

from thirtysix.sim.games.blackjack.table import BlackjackTable

ACE = 11
# The dealer's lowest card against which a hand is doubled, up to a 6. 0 is never.
DoubleFrom = Literal[0, 2, 3, 4, 5, 6]


def against(*cards: int) -> int:
    """A set of the dealer's open cards, as one bit for each."""
    return sum(1 << card for card in cards)


def up_to(highest: int, lowest: int = 2) -> int:
    return against(*range(lowest, highest + 1))


def chart(hard: dict[int, int], soft: dict[int, int]) -> tuple[int, ...]:
    """To look a hand up is much faster than to ask questions about it."""
    return tuple(cards.get(total, 0) for cards in (hard, soft) for total in range(SOFT))


# By total, the dealer's cards against which each move is made. A soft hand is at SOFT + total.
SOFT = 22
STANDS = chart(
    hard={12: up_to(6, lowest=4)}
    | dict.fromkeys(range(13, 17), up_to(6))
    | dict.fromkeys(range(17, 22), up_to(ACE)),
    soft={18: up_to(8)} | dict.fromkeys(range(19, 22), up_to(ACE)),
)
# These are the most that any rules and settings call for, and are then narrowed.
DOUBLES = chart(
    hard={9: up_to(6, lowest=3), 10: up_to(9), 11: up_to(ACE)},
    soft=dict.fromkeys(range(13, 19), up_to(6)) | {19: against(6)},
)
# By the points of each card.
SPLITS = chart(
    hard={2: up_to(7), 3: up_to(7), 4: against(5, 6), 6: up_to(6), 7: up_to(7), 8: up_to(ACE)}
    | {9: up_to(6) | against(8, 9), ACE: up_to(ACE)},
    soft={},
)


class FlatBettor:
    unit: float = 10

    def start_round(self, table: BlackjackTable) -> None:
        table.bet(table.affordable(self.unit))


class BasicStrategy(FlatBettor):
    """Basic strategy for four decks or more.

    It follows the rules on soft 17, doubling, splitting and surrender. A2 to A5 are doubled when
    the dealer shows from `a2` (and so on) up to 6, and hit otherwise.
    """

    a2: DoubleFrom = 5
    a3: DoubleFrom = 5
    a4: DoubleFrom = 4
    a5: DoubleFrom = 4

    def in_round(self, table: BlackjackTable) -> None:
        total, dealer = table.total, table.dealer_card
        row = SOFT * table.soft + total
        if table.can_surrender and self._surrenders(table, row, dealer):
            table.surrender()
        elif self._splits(table, table.pair, dealer) and table.can_split:
            table.split()
        elif self._doubles(table, row, dealer) and table.can_double:
            table.double()
        elif self._stands(table, row, dealer):
            table.stand()
        else:
            table.hit()

    def _surrenders(self, table: BlackjackTable, row: int, dealer: int) -> bool:
        decks, bolder = table.decks, table.dealer_hits_soft_17
        if table.pair == 8 and table.can_split:
            is_poor_split = decks > 2 or (decks == 2 and not table.double_after_split)
            return dealer == ACE and bolder and is_poor_split
        if dealer == ACE:
            return row == 16 or (bolder and (15 <= row <= 17 or (decks == 1 and table.pair == 7)))
        if dealer == 10:
            return row == 16 or (table.pair == 7 if decks == 1 else row == 15)
        return dealer == 9 and row == 16 and decks > 3

    def _splits(self, table: BlackjackTable, pair: int, dealer: int) -> bool:
        if not SPLITS[pair] >> dealer & 1:
            return False
        # The close splits pay only for the doubles that may follow.
        is_close = (pair <= 3 and dealer <= 3) or pair == 4 or (pair == 6 and dealer == 2)
        return table.double_after_split or not is_close

    def _doubles(self, table: BlackjackTable, row: int, dealer: int) -> bool:
        if not DOUBLES[row] >> dealer & 1:
            return False
        bolder = table.dealer_hits_soft_17
        if row < SOFT:
            return dealer < ACE or bolder
        a7, a8 = (2, 6) if bolder else (3, 0)
        return 0 < (self.a2, self.a3, self.a4, self.a5, 3, a7, a8)[row - SOFT - 13] <= dealer

    def _stands(self, table: BlackjackTable, row: int, dealer: int) -> bool:
        return STANDS[row] >> dealer & 1 == 1


class Pitch(BasicStrategy):
    """Basic strategy, with the changes that one or two decks call for."""

    _splits_of_a_shoe = BasicStrategy._splits
    _doubles_of_a_shoe = BasicStrategy._doubles
    _stands_of_a_shoe = BasicStrategy._stands

    def _splits(self, table: BlackjackTable, pair: int, dealer: int) -> bool:
        if table.decks <= 2:
            is_single, hand = table.decks == 1, (pair, dealer)
            if hand == (6, 2) or (is_single and hand == (2, 3)):
                return True
            if table.double_after_split:
                if hand in ((6, 7), (7, 8)) or (is_single and hand in ((3, 8), (4, 4))):
                    return True
                if is_single and hand == (9, ACE) and table.dealer_hits_soft_17:
                    return True
        return self._splits_of_a_shoe(table, pair, dealer)

    def _doubles(self, table: BlackjackTable, row: int, dealer: int) -> bool:
        hand, bolder = (row, dealer), table.dealer_hits_soft_17
        if table.decks <= 2 and hand in ((9, 2), (11, ACE)):
            return True
        if table.decks == 2 and hand == (SOFT + 14, 4) and bolder:
            return True
        if table.decks == 1:
            if hand in ((8, 5), (8, 6), (SOFT + 13, 4), (SOFT + 14, 4), (SOFT + 17, 2)):
                return True
            if hand in ((SOFT + 18, 2), (SOFT + 19, 6)):
                return row == SOFT + 19
        return self._doubles_of_a_shoe(table, row, dealer)

    def _stands(self, table: BlackjackTable, row: int, dealer: int) -> bool:
        if table.decks == 1:
            if table.pair == 7 and dealer == 10:
                return True
            if row == SOFT + 18 and dealer == ACE:
                return not table.dealer_hits_soft_17
        return self._stands_of_a_shoe(table, row, dealer)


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
    "pitch": Pitch,
}
