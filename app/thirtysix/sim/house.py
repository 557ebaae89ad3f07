"""The house's side: what it makes from many visits in a row, and the money that it needs for them.

A run of visits is drawn from the samples at random. Two numbers describe any stretch of play: what
the players have won at its end, and the most that they were ahead within it. Two stretches join
into one, so a pool of runs is doubled in length at each step, and a billion visits take 30 steps.
"""

import math
from typing import NamedTuple

import numpy as np

from thirtysix.sim.results import House

MOST_VISITS = 10**9
_POOL = 2**18  # runs, so that 262 of them lie beyond reserve_999
_RISKS = np.geomspace(0.5, 0.001, 28).tolist()  # of going broke, for the plot
_SAMPLES_IN_TAIL = 10
_RELATIVE_ERROR = 0.05


class _Runs(NamedTuple):
    """From the players' side, in minor units."""

    won: np.ndarray
    peak: np.ndarray

    def then(self, later: "_Runs", random: np.random.RandomState) -> "_Runs":
        # Each later run is used exactly once, so no step adds noise to the pool's mean.
        order = random.permutation(len(self.won))
        return _Runs(
            self.won + later.won[order], np.maximum(self.peak, self.won + later.peak[order])
        )


def house_side(won: np.ndarray, peak: np.ndarray, visits: int, seed: int, per_unit: int) -> House:
    """`won` and `peak` are each sample's final and highest bankroll, less the one it came with."""
    copies = -(-_POOL // len(won))
    # NumPy keeps this generator's numbers the same in every version.
    random = np.random.RandomState(divmod(seed, 2**32))
    runs = single = _Runs(np.tile(won, copies), np.tile(peak, copies))
    for bit in f"{visits:b}"[1:]:
        runs = runs.then(runs, random)
        if bit == "1":
            runs = runs.then(single, random)
    confidences = [0.99, 0.999, *(1 - risk for risk in _RISKS)]
    reserve_99, reserve_999, *reserves = np.quantile(runs.peak, confidences, method="inverted_cdf")
    return House(
        visits=visits,
        mean=float(0 - won.mean()) * visits / per_unit,
        chance_of_loss=float(np.mean(runs.won > 0)),
        reserve_99=float(reserve_99) / per_unit,
        reserve_999=float(reserve_999) / per_unit,
        samples_needed=_samples_needed(won, peak, visits, float(reserve_999)),
        _by_risk=[(risk, float(r) / per_unit) for risk, r in zip(_RISKS, reserves, strict=True)],
    )


def _samples_needed(won: np.ndarray, peak: np.ndarray, visits: int, reserve: float) -> int:
    """Roughly how many make `reserve`, the larger of the two, more than a guess."""
    needed = _SAMPLES_IN_TAIL / 0.001
    if reserve > 0:
        # A few great wins may decide it, and then they must be seen often enough to be counted.
        if great_wins := np.count_nonzero(peak >= reserve / 2):
            needed = max(needed, len(won) * _SAMPLES_IN_TAIL / great_wins)
        # The error in a visit's mean adds up, until the house has earned as much as its reserve.
        gain = -float(won.mean())
        visits_at_risk = min(visits, reserve / gain) if gain > 0 else visits
        needed = max(needed, (visits_at_risk * float(won.std()) / reserve / _RELATIVE_ERROR) ** 2)
    step = 10 ** (len(str(int(needed))) - 2)  # two figures are all that this deserves
    return int(math.ceil(needed / step) * step)
