"""What lies face up on a blackjack table."""

from thirtysix.sim.cards.deck import DECK
from thirtysix.sim.cards.points import ACE_POINTS, BlackjackHand, points_of
from thirtysix.sim.seat import Seat

MOST_HANDS = 4


class Layout:
    def __init__(self, seat: Seat, decks: int, hits_soft_17: bool) -> None:
        self.seat = seat
        self.decks = decks
        self.hits_soft_17 = hits_soft_17
        self.hands = [BlackjackHand() for _ in range(MOST_HANDS)]
        self.stakes = [0] * MOST_HANDS
        self.hand_count = 0
        self.turn = 0  # the hand that is being played
        self.bet = 0
        self.dealer_card = 0
        self.seen = [0] * (ACE_POINTS + 1)  # since the shuffle, by points
        self.unseen = 0

    def clear(self) -> None:
        self.hands[0].clear()
        self.hand_count = 1
        self.turn = 0
        self.bet = 0
        self.dealer_card = 0

    def forget_cards(self) -> None:
        for points in range(len(self.seen)):
            self.seen[points] = 0
        self.unseen = self.decks * DECK

    def show(self, card: int) -> None:
        self.seen[points_of(card)] += 1
        self.unseen -= 1

    @property
    def hand(self) -> BlackjackHand:
        return self.hands[self.turn]
