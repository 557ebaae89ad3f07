import math
from itertools import accumulate, product

import numpy as np
import pytest

from thirtysix.sim import simulate
from thirtysix.sim.house import house_side


def house(visits, strategy="passenger57", **options):
    return simulate("roulette", strategy, house=visits, seed=36, **options).results[0].house


def test_the_reserve_for_even_chances_is_the_gamblers_ruin(caplog):
    # The players ever get k bets ahead with the chance (18/19)^k, so k - 1 bets keep that risk.
    def bets_needed(risk):
        return math.ceil(math.log(risk) / math.log(18 / 19)) - 1

    found = house(10**5, samples=100_000, rounds=100)
    # A visit's mean win of 27.03 is known to 1.2%, and the reserves follow it.
    assert found.reserve_99 == pytest.approx(10 * bets_needed(0.01), rel=0.05)
    assert found.reserve_999 == pytest.approx(10 * bets_needed(0.001), rel=0.05)
    assert found.mean == pytest.approx(10**5 * 1000 / 37, rel=0.05)
    assert (found.chance_of_loss, caplog.messages) == (0, [])


@pytest.mark.parametrize("visits", [1, 2, 5, 7])
def test_the_figures_are_those_of_every_possible_run(visits):
    samples = [(-3, 0), (-2, 1), (0, 0), (4, 6)]  # each one's win, and the most that it was ahead
    wins, peaks = [], []
    for run in product(samples, repeat=visits):
        before = [0, *accumulate(won for won, _ in run)]
        wins.append(before[-1])
        peaks.append(max(start + peak for start, (_, peak) in zip(before, run, strict=False)))
    found = house_side(*np.array(samples, dtype=float).T, visits, seed=1, per_unit=1)
    assert found.mean == -np.mean(wins)
    assert found.chance_of_loss == pytest.approx(np.mean(np.array(wins) > 0), abs=0.004)
    for reserve, risk in ((found.reserve_99, 0.01), (found.reserve_999, 0.001)):
        assert np.mean(np.array(peaks) > reserve) < 1.25 * risk
        assert np.mean(np.array(peaks) > reserve - 1) > 0.75 * risk


def test_too_few_samples_for_the_tail_get_a_warning(caplog):
    assert house(1, samples=1000).samples_needed == 10_000
    [warning] = caplog.messages
    assert "too few samples" in warning
    assert "needs about 10,000 here, not 1,000" in warning


def test_short_visits_need_more_samples_since_their_mean_is_rougher():
    assert house(10**6, samples=20_000, rounds=1).samples_needed > 100_000


def test_a_house_that_nobody_bets_against_needs_nothing():
    found = house(10**9, "seven-blacks", samples=2, rounds=5, engine="python")
    assert (found.mean, found.chance_of_loss, found.reserve_999) == (0, 0, 0)
