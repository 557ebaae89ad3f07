"""A script gives the player's five cards, then the dealer's, the open one first."""

import pytest

from tests.sim.script import Does, cards, play
from thirtysix.sim import simulate
from thirtysix.sim.errors import BrokenRule

ACE_KING = "Ad Kh 4d 3h 2d"
ACE_QUEEN = "Ad Qh Jd Th 9d"


@pytest.mark.parametrize(
    ("hand", "pays"),
    [
        ("As Ks Qs Js Ts", 100),
        ("9s 8s 7s 6s 5s", 50),
        ("9s 9h 9d 9c 5s", 20),
        ("9s 9h 9d 5c 5s", 7),
        ("Js 8s 7s 6s 5s", 5),
        ("As 2c 3c 4c 5s", 4),
        ("9s 9h 9d 6c 5s", 3),
        ("9s 9h 6d 6c 5s", 2),
        ("2s 2h 7d 6c 5s", 1),
        ("As Kc 5s 3c 2s", 1),
    ],
)
def test_the_raise_pays_by_the_hand_if_the_dealer_qualifies(hand, pays):
    visit = play("caribbean-stud", "always", cards(f"{hand} {ACE_KING}"))
    assert (visit.net, visit.initial, visit.total) == (10 + 20 * pays, 10, 30)
    assert play("caribbean-stud", "always", cards(f"{hand} {ACE_QUEEN}")).net == 10


@pytest.mark.parametrize(("last", "net"), [("4s", 30), ("3s", 0), ("2s", -30)])
def test_a_tie_goes_to_the_last_kicker(last, net):
    assert play("caribbean-stud", "always", cards(f"9s 9c Ks 7c {last} 9d 9h Kd 7h 3d")).net == net


def test_the_worst_hand_wins_the_ante_if_the_dealer_does_not_qualify():
    assert play("caribbean-stud", "always", cards(f"7s 5c 4s 3c 2s {ACE_QUEEN}")).net == 10


@pytest.mark.parametrize(
    ("strategy", "hand", "shown", "raises"),
    [
        ("pair", "2s 2c 3s 4c 5s", "A", True),
        ("pair", "As Kc Qs Jc 9s", "2", False),
        ("ace-king", "As Kc 4s 3c 2s", "A", True),
        ("ace-king", "As Qc Js Tc 9s", "2", False),
        ("akj83", "As Kc Js 8c 3s", "2", True),
        ("akj83", "As Kc Js 8c 2s", "2", False),
        ("akj83", "As Kc Qs 3c 2s", "2", True),
        ("wizard", "As Kc 9s 3c 2s", "9", True),
        ("wizard", "As Kc 9s 3c 2s", "8", False),
        ("wizard", "As Kc Js 3c 2s", "K", True),
        ("wizard", "As Kc Ts 9c 8s", "A", False),
        ("wizard", "As Kc Qs 7c 2s", "6", True),
        ("wizard", "As Kc Qs 7c 2s", "8", False),
        ("wizard", "As Qc Js 9c 2s", "2", False),
    ],
)
def test_a_strategy_raises_by_its_rule(strategy, hand, shown, raises):
    rest = "7h 6h 5h 2h" if raises else ""
    visit = play("caribbean-stud", strategy, cards(f"{hand} {shown}d {rest}"))
    assert visit.total == (30 if raises else 10)


def test_a_visit_ends_when_the_least_ante_could_not_be_raised():
    folds = cards("7s 5c 4s 3c 2s Ad") * 2
    visit = play("caribbean-stud", "pair", folds, rounds=9, bankroll=33, min_bet=6)
    assert (visit.bets, visit.broke) == ([10, 7.66], True)


def test_a_raise_needs_the_money():
    steps = Does(lambda table: table.bet(400), lambda table: table.raise_bet())
    with pytest.raises(BrokenRule, match="800 on the raise is more than the 600"):
        play("caribbean-stud", steps, cards(f"{ACE_KING} 2c"))


def test_the_edges_are_the_published_ones():
    published = {
        "wizard": 5.225,
        "akj83": 5.316,
        "pair": 5.470,
        "ace-king": 5.682,
        "always": 16.607,
    }
    plan = {"samples": 100, "rounds": 20_000, "bankroll": 10**7, "seed": 36}
    for result in simulate("caribbean-stud", *published, **plan).results:
        found, error = 100 * result.house_edge, 100 * result.house_edge_se
        assert abs(found - published[result.strategy]) < 4 * error < 0.8
