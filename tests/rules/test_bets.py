import pytest

from tests.harness.play import bets
from thirtysix.rules.bets import read_bets
from thirtysix.rules.felt import spots
from thirtysix.rules.refusals import InvalidRequest
from thirtysix.rules.wheels import AMERICAN, EUROPEAN


def played(stakes, wheel=EUROPEAN):
    return {key.text: stake for key, stake in read_bets(bets(stakes), wheel, strict=True)}


def chips(kind, bodies, stake=10):
    return {f"{kind}:{body}": stake for body in bodies.split()}


@pytest.mark.parametrize(
    ("key", "stake", "expected"),
    [
        (
            "ann:voisins",
            90,
            {"st:0-2-3": 20, "co:25-26-28-29": 20} | chips("sp", "4-7 12-15 18-21 19-22 32-35"),
        ),
        ("ann:tiers", 60, chips("sp", "5-8 10-11 13-16 23-24 27-30 33-36")),
        ("ann:orphelins", 50, {"n:1": 10} | chips("sp", "6-9 14-17 17-20 31-34")),
        ("ann:zero", 40, {"n:26": 10} | chips("sp", "0-3 12-15 32-35")),
        ("nb2:0", 50, chips("n", "3 26 0 32 15")),
        ("nb1:26", 30, chips("n", "3 26 0")),
        ("fin:0", 40, chips("n", "0 10 20 30")),
        ("fin:7", 30, chips("n", "7 17 27")),
    ],
)
def test_an_announced_bet_expands_to_its_chips(key, stake, expected):
    assert played({key: stake}) == expected


def test_neighbours_follow_the_tables_own_wheel():
    assert played({"nb1:00": 30}, AMERICAN) == chips("n", "1 00 27")
    assert len(played({"nb9:17": 190}, AMERICAN)) == 19


def test_the_three_sectors_are_arcs_that_cover_the_wheel_once():
    def covered(name):
        expanded = read_bets(bets({f"ann:{name}": 270}), EUROPEAN)
        return {pocket for key, _ in expanded for pocket in key.pockets}

    assert covered("voisins") == set(EUROPEAN.order[-9:] + EUROPEAN.order[:8])
    assert covered("tiers") == set(EUROPEAN.order[11:23])
    assert covered("orphelins") == set(EUROPEAN.order[8:11] + EUROPEAN.order[23:28])


def test_equal_keys_add_up_in_the_first_ones_place():
    stakes = played({"sp:3-0": 5, "n:1": 7, "ann:zero": 40, "SP:0-3": 1})
    assert list(stakes.items())[:3] == [("sp:0-3", 16), ("n:1", 7), ("n:26", 10)]


def test_every_bad_key_and_indivisible_stake_is_listed_in_order():
    with pytest.raises(InvalidRequest) as caught:
        played({"ann:voisins": 100, "n:1": 10, "sp:1": 10, "fin:0": 3})
    first, second, third = caught.value.faults
    assert first[:2] == ("/bets/0/stake", "stake_indivisible")
    assert first.detail.endswith("stake 99 or 108")
    assert second[:2] == ("/bets/2/key", "key_arity")
    assert third.detail.endswith("stake 4")


@pytest.mark.parametrize("wheel", [EUROPEAN, AMERICAN])
def test_a_spot_that_is_looked_up_is_the_bet_that_parsing_gives(wheel):
    def read(spelled):
        raw = bets({spelled(text): stake for stake, text in enumerate(spots(wheel), 1)})
        return [(k.text, k.kind, k.pockets, stake) for k, stake in read_bets(raw, wheel, True)]

    assert read(str) == read(str.upper)
    assert read_bets(bets({"n:1": 10}) * 2, wheel)[0].stake == 20
