from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.harness import rulebook
from thirtysix.house import exposure
from thirtysix.house.exposure import Exposure
from thirtysix.rules.refusals import Refusal
from thirtysix.rules.tables import Table

KEYS = ["n:0", "n:1", "n:17", "sp:0-1", "sp:16-17", "dz:1", "col:2", "ev:red", "ev:odd", "ev:high"]
STAKES = st.dictionaries(st.sampled_from(KEYS), st.integers(1, 99), min_size=1, max_size=4)


def raw(stakes):
    return [{"key": key, "stake": stake} for key, stake in stakes.items()]


@given(st.lists(STAKES, max_size=3), STAKES, st.sampled_from(["none", "la-partage", "half-back"]))
def test_max_payout_binds_at_exactly_the_best_pocket_of_all_the_slips(placed, new, zero_rule):
    together = sum(map(Counter, [*placed, new]), Counter())
    best = max(
        sum(rulebook.outcome(*bet, str(pocket), zero_rule)[1] for bet in together.items())
        for pocket in range(37)
    )

    def check(most):
        table = Table(zero_rule=zero_rule, min_stake=1, max_payout=most)
        seat = [bet for slip in placed for bet in raw(slip)]
        Exposure(table, seat).check_room(table.read_bets(raw(new)))

    check(best)
    with pytest.raises(Refusal, match=f"a payout of {best} on"):
        check(best - 1)


def test_slips_that_are_refused_beside_1999_open_bets_read_each_open_key_once(monkeypatch):
    parsed, parse = [], exposure.parse_key
    monkeypatch.setattr(exposure, "parse_key", lambda *key: parsed.append(key) or parse(*key))
    table = Table(max_payout=30_000)
    seat = Exposure(table, [{"key": f"n:{n % 37}", "stake": 10} for n in range(1999)])
    for _ in range(64):
        with pytest.raises(Refusal, match="max_payout"):
            seat.check_room(table.read_bets(raw({"n:1": 1000})))
    assert len(parsed) == 37
