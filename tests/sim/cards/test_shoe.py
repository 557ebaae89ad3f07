from collections import Counter

from thirtysix.sim.cards.shoe import Shoe
from thirtysix.sim.stream import Stream


def deal(shoe, count):
    shoe.start_round()
    return [shoe.draw() for _ in range(count)]


def shuffled(decks, stream):
    shoe = Shoe(decks, behind_cut=26)
    shoe.shuffle(stream)
    return shoe


def test_a_shoe_holds_each_card_once_for_every_deck():
    assert Counter(deal(shuffled(6, Stream(1)), 312)) == dict.fromkeys(range(52), 6)


def test_the_cut_card_comes_out_in_the_last_deck():
    shoe = shuffled(6, Stream(1))
    deal(shoe, 312 - 26)
    assert not shoe.cut_card_is_out
    deal(shoe, 1)
    assert shoe.cut_card_is_out


def test_a_round_that_empties_the_shoe_goes_on_with_the_discards_only():
    shoe = shuffled(1, Stream(1))
    discards, long_round = deal(shoe, 26), deal(shoe, 40)
    assert len(set(long_round)) == 40
    assert set(long_round[26:]) < set(discards)
    assert shoe.cut_card_is_out


def test_the_next_shoe_does_not_depend_on_how_the_last_was_played():
    def second_shoe(dealt):
        stream = Stream(1)
        shoe = shuffled(2, stream)
        deal(shoe, dealt)
        shoe.shuffle(stream)
        return deal(shoe, 104)

    assert second_shoe(80) == second_shoe(85)


def test_every_card_is_as_likely_in_each_place():
    stream = Stream(1)
    deals = [deal(shuffled(1, stream), 3) for _ in range(5200)]
    for place in zip(*deals, strict=True):
        counts = Counter(place)
        chi_square = sum((counts[card] - 100) ** 2 / 100 for card in range(52))
        assert 20 < chi_square < 98  # 51 degrees of freedom: 1 run in 10,000 falls outside
