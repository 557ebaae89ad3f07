"""Scoring a blackjack hand."""

from thirtysix.sim.cards.deck import ACE, rank_of

ACE_POINTS = 11


def points_of(card: int) -> int:
    """From 2 to 11, the ace."""
    rank = rank_of(card)
    return min(rank, 10) + (rank == ACE)


class BlackjackHand:
    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self.size = 0
        self.hard_total = 0  # with every ace as 1
        self.has_ace = False
        self.total = 0
        self.soft = False  # an ace counts 11 in the total
        self.pair = 0  # the points of each card, if there are two of equal points
        self.first = 0
        self.last = 0

    def add(self, card: int) -> None:
        # Arithmetic in place of `if`: a processor cannot guess a card, and wrong guesses are slow.
        if self.size == 0:
            self.first = card
        self.last = card
        self.size += 1
        points = points_of(card)
        is_ace = points == ACE_POINTS
        self.pair = points * ((self.size == 2) & (points == self.total))
        self.hard_total += points - 10 * is_ace
        self.has_ace |= is_ace
        self.soft = self.has_ace & (self.hard_total <= 11)
        self.total = self.hard_total + 10 * self.soft
