"""Scoring a blackjack hand."""

from thirtysix.sim.cards.deck import ACE, rank_of

ACE_POINTS = 11


def points_of(card: int) -> int:
    """From 2 to 11, the ace."""
    rank = rank_of(card)
    return ACE_POINTS if rank == ACE else min(rank, 10)


class BlackjackHand:
    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self.size = 0
        self.total = 0
        self.soft = False  # an ace counts 11 in the total
        self.first = 0
        self.last = 0

    def add(self, card: int) -> None:
        if self.size == 0:
            self.first = card
        self.last = card
        self.size += 1
        points = points_of(card)
        total = self.total + points
        high_aces = self.soft + (points == ACE_POINTS)
        while total > 21 and high_aces:
            total -= 10
            high_aces -= 1
        self.total = total
        self.soft = high_aces > 0

    @property
    def pair(self) -> int:
        """The points of each card, if there are two of equal points; otherwise 0."""
        points = points_of(self.first)
        return points if self.size == 2 and points == points_of(self.last) else 0
