"""What a strategy can see and do at Caribbean stud."""

from thirtysix.sim.cards.decision import Decision
from thirtysix.sim.cards.poker import CATEGORIES, PokerHand, category_of
from thirtysix.sim.seat import Seat
from thirtysix.sim.table import Table

RAISE_IN_ANTES = 2


class Layout:
    """What the player has been shown."""

    def __init__(self) -> None:
        self.hand = PokerHand()
        self.clear()

    def clear(self) -> None:
        self.hand.clear()
        self.score = 0
        self.ante = 0
        self.dealer_card = 0


class StudTable(Table):
    """Bet the ante in `start_round`. Raise or fold in `in_round`.

    Ranks run from 2 to 14: the jack is 11, the queen 12, the king 13 and the ace 14.
    """

    def __init__(self, seat: Seat, layout: Layout, decision: Decision) -> None:
        super().__init__(seat)
        self._layout = layout
        self._decision = decision

    def bet(self, amount: float) -> None:
        stake = self._seat.offer("the ante", amount)
        if stake:
            self._layout.ante += stake
            self._seat.check_limits("the ante", self._layout.ante)
            self._seat.put_down("the ante", stake)

    def raise_bet(self) -> None:
        """Stay in, for twice the ante."""
        self._decision.make("raise")

    def fold(self) -> None:
        self._decision.make("fold")

    def affordable(self, amount: float) -> float:
        """`amount`, or the largest ante that leaves enough in hand to raise, if that is less."""
        return min(amount, self._seat.cash // (1 + RAISE_IN_ANTES) / 100)

    @property
    def can_raise(self) -> bool:
        return self._seat.cash >= RAISE_IN_ANTES * self._layout.ante

    @property
    def hand(self) -> str:
        """The hand's category: "high-card", "pair", "two-pair" and so on to "royal-flush"."""
        return CATEGORIES[category_of(self._layout.score)]

    @property
    def ranks(self) -> tuple[int, int, int, int, int]:
        """Of the five cards, highest first."""
        hand = self._layout.hand
        return hand.rank_at(0), hand.rank_at(1), hand.rank_at(2), hand.rank_at(3), hand.rank_at(4)

    def holds(self, rank: int) -> int:
        """How many cards of this rank the hand has."""
        return self._layout.hand.count(rank)

    @property
    def dealer_card(self) -> int:
        """The rank of the dealer's open card, or 0 before the deal."""
        return self._layout.dealer_card
