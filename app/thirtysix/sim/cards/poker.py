"""Scoring a five-card poker hand."""

from thirtysix.sim.cards.deck import ACE, KING, rank_of, suit_of

CATEGORIES = (
    "high-card",
    "pair",
    "two-pair",
    "three-of-a-kind",
    "straight",
    "flush",
    "full-house",
    "four-of-a-kind",
    "straight-flush",
    "royal-flush",
)
HIGH_CARD, PAIR, TWO_PAIR, TRIPS, STRAIGHT, FLUSH, FULL_HOUSE, QUADS, STRAIGHT_FLUSH, ROYAL = range(
    len(CATEGORIES)
)

# A set of ranks is an integer with one bit a rank. Of two sets of equal size, the greater integer
# has the better cards, through every kicker.
_RANK_BITS = ACE + 1
_FIVE_IN_A_ROW = 0b11111
_ACE_TO_FIVE = 1 << ACE | 0b1111 << 2
_TEN_TO_ACE = _FIVE_IN_A_ROW << 10

ACE_KING = 1 << ACE | 1 << KING  # every hand of ace-king or better scores above this


def category_of(score: int) -> int:
    return score >> 2 * _RANK_BITS


def _score(category: int, main_ranks: int, kickers: int) -> int:
    return (category << _RANK_BITS | main_ranks) << _RANK_BITS | kickers


class PokerHand:
    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        # The ranks that are held at least so often.
        self.once = 0
        self.twice = 0
        self.thrice = 0
        self.four_times = 0
        self.suits = 0

    def add(self, card: int) -> None:
        rank = 1 << rank_of(card)
        self.four_times |= self.thrice & rank
        self.thrice |= self.twice & rank
        self.twice |= self.once & rank
        self.once |= rank
        self.suits |= 1 << suit_of(card)

    def count(self, rank: int) -> int:
        if not 2 <= rank <= ACE:
            return 0
        few = (self.once >> rank & 1) + (self.twice >> rank & 1)
        return few + (self.thrice >> rank & 1) + (self.four_times >> rank & 1)

    def rank_at(self, place: int) -> int:
        """The rank of the highest card at place 0, and of the lowest at place 4."""
        for rank in range(ACE, 1, -1):
            place -= self.count(rank)
            if place < 0:
                return rank
        return 0

    def score(self) -> int:
        """The better hand has the greater score, and equal hands have the same."""
        ranks, pairs = self.once, self.twice
        if self.four_times:
            return _score(QUADS, pairs, ranks)
        if self.thrice:
            return _score(TRIPS if pairs == self.thrice else FULL_HOUSE, self.thrice, ranks)
        if pairs:
            return _score(TWO_PAIR if pairs & pairs - 1 else PAIR, pairs, ranks)
        if ranks == _ACE_TO_FIVE:
            ranks = _FIVE_IN_A_ROW << 1
        straight = ranks == _FIVE_IN_A_ROW * (ranks & -ranks)
        if self.suits & self.suits - 1:
            return _score(STRAIGHT if straight else HIGH_CARD, 0, ranks)
        if ranks == _TEN_TO_ACE:
            return _score(ROYAL, 0, ranks)
        return _score(STRAIGHT_FLUSH if straight else FLUSH, 0, ranks)
