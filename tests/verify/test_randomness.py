"""Expected figures are from SciPy 1.17.1 (chi2.sf, chisquare) and statsmodels 0.15.0 (Runs)."""

import random

import pytest

from tests.harness.rulebook import pocket_of
from thirtysix.verify.randomness import Sample, chi_square_p


def outcomes_of(indexes, size=37, piece=10**9):
    sample = Sample(size)
    for at in range(0, len(indexes), piece):
        sample.add(bytes(indexes[at : at + piece]))
    return sample.outcomes()


def failed(indexes, alpha=0.001):
    return [outcome.test for outcome in outcomes_of(indexes) if not outcome.passes(alpha)]


@pytest.mark.parametrize(
    ("statistic", "df", "p"),
    [
        (0, 36, 1),
        (0.5, 1, 0.47950012218695337),
        (20, 36, 0.9857223864029503),
        (36, 37, 0.5157701206932035),
        (67.985, 36, 0.00100004395329779),
        (200, 37, 3.001405338366178e-24),
        (1200, 1368, 0.9995821972973331),
        (1443, 1443, 0.495049216018437),
        (1700, 1443, 2.833534494197367e-06),
    ],
)
def test_the_chi_square_tail(statistic, df, p):
    assert chi_square_p(statistic, df) == pytest.approx(p, rel=1e-9, abs=0)


@pytest.mark.parametrize(
    ("size", "statistics", "ps"),
    [
        (37, [25.8560048, 1332.535067, -0.26488294], [0.89437896, 0.74895141, 0.79109964]),
        (38, [24.1766941, 1512.043733, -0.90399544], [0.94835039, 0.10068943, 0.36599782]),
    ],
)
def test_all_three_in_pieces_of_any_size(size, statistics, ps):
    pockets = (pocket_of("0" * 63 + "1", "lab", nonce, size) for nonce in range(1, 30_002))
    indexes = [37 if pocket == "00" else int(pocket) for pocket in pockets]
    for piece in (7, 1000, len(indexes)):
        outcomes = outcomes_of(indexes, size, piece)
        assert [outcome.statistic for outcome in outcomes] == pytest.approx(statistics)
        assert [outcome.p for outcome in outcomes] == pytest.approx(ps)


def fair(count=200_000):
    return random.Random(36).choices(range(37), k=count)


def test_a_fair_wheel_passes():
    assert failed(fair()) == []


def test_a_byte_taken_modulo_37_fails():
    assert "chi-square" in failed([byte % 37 for byte in random.Random(36).randbytes(200_000)])


def test_a_pocket_that_echoes_the_one_before_fails_the_serial_test():
    indexes = fair()
    # Doubling leaves the counts even, and favours neither side.
    for at in range(1, len(indexes), 40):
        indexes[at] = indexes[at - 1] * 2 % 37
    assert failed(indexes) == ["serial"]


def test_a_wheel_that_lingers_on_one_side_fails_the_runs_test():
    indexes = fair()
    # Only between pairs, where the serial test does not look.
    for at in range(2, len(indexes), 50):
        indexes[at] = indexes[at - 1]
    assert failed(indexes) == ["runs"]


def test_a_shuffled_deck_of_pockets_is_too_even():
    indexes = list(range(37)) * 1000
    random.Random(36).shuffle(indexes)
    assert failed(indexes) == ["chi-square"]


def test_a_stuck_wheel_fails():
    assert failed([17] * 20_000) == ["chi-square", "serial"]
