from collections import Counter

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from numba import types

from tests.sim.script import cards
from thirtysix.sim.cards.poker import PokerHand, category_of
from thirtysix.sim.compiler.cache import entry_point
from thirtysix.sim.compiler.image import Image


class Census:
    def __init__(self):
        self.hand = PokerHand()
        self.counts = [0] * 10

    def take(self):
        for a in range(52):
            for b in range(a):
                for c in range(b):
                    for d in range(c):
                        for e in range(d):
                            self.hand.clear()
                            for card in (a, b, c, d, e):
                                self.hand.add(card)
                            self.counts[category_of(self.hand.score())] += 1


def test_all_five_card_hands_fall_into_the_known_counts():
    census = Census()
    image = Image(census, guarded=False)
    cells = np.array(image.cells)
    take = entry_point(Census.take, types.none(image.kind)).entry_point
    take(cells[image.start_of(census) :].ctypes.data)
    counts = cells[image.start_of(census.counts) + 1 :][:10].tolist()
    assert counts[::-1] == [4, 36, 624, 3744, 5108, 10_200, 54_912, 123_552, 1_098_240, 1_302_540]


def hand_of(five):
    hand = PokerHand()
    for card in five:
        hand.add(card)
    return hand


def by_the_book(five):
    groups = sorted(((n, rank) for rank, n in Counter(c // 4 for c in five).items()), reverse=True)
    shape, ranks = (list(column) for column in zip(*groups, strict=True))
    if ranks == [12, 3, 2, 1, 0]:
        ranks = [3, 2, 1, 0, -1]
    straight = len(ranks) == 5 and ranks[0] - ranks[4] == 4
    flush = len({card % 4 for card in five}) == 1
    places = {(1, 1): [5], (0, 1): [3, 1, 3], (1, 0): [3, 1, 2]}
    return places.get((straight, flush), shape), ranks


# Six ranks make for close hands: pairs against pairs, and straights down to the ace.
FIVE = st.lists(st.sampled_from([*range(20), *range(48, 52)]), min_size=5, max_size=5, unique=True)


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(FIVE, FIVE)
def test_scores_order_hands_as_the_rules_do(first, second):
    ours, theirs = hand_of(first).score(), hand_of(second).score()
    assert (ours > theirs) == (by_the_book(first) > by_the_book(second))
    assert (ours == theirs) == (by_the_book(first) == by_the_book(second))


def test_ace_to_five_is_the_lowest_straight():
    wheel, six_high = (hand_of(cards(text)) for text in ("As 2c 3c 4c 5c", "6s 2c 3c 4c 5c"))
    assert hand_of(cards("As Ac Ad Kc Qc")).score() < wheel.score() < six_high.score()


def test_ranks_are_listed_highest_first_with_repeats():
    hand = hand_of(cards("3s Ac 3d Jc 3c"))
    assert [hand.rank_at(place) for place in range(5)] == [14, 11, 3, 3, 3]
