"""From the rows of many visits to one strategy's statistics."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from thirtysix.sim.errors import SimulationError
from thirtysix.sim.money import hundredths
from thirtysix.sim.plan import Plan
from thirtysix.sim.results import Course, Histogram
from thirtysix.sim.visits import ROW, Column
from thirtysix.sim.workers import Played

_MOST_BINS = 40
_BLOCK = 65_536


class Tally:
    """Keeps two numbers a sample, for the histograms. The rest are running sums."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        try:
            self._finals = np.empty(plan.samples, dtype=np.int64)
            self._lows = np.empty(plan.samples, dtype=np.int64)
        except MemoryError:
            raise SimulationError(f"{plan.samples:,} samples do not fit in memory") from None
        self._sums = np.zeros(ROW)
        self._highest = 0.0
        self._paths: list[np.ndarray] = []

    def add(self, played: Played) -> None:
        place = slice(played.samples.start, played.samples.stop)
        self._finals[place] = played.rows[:, Column.FINAL]
        self._lows[place] = played.rows[:, Column.LOWEST]
        self._sums += played.rows.sum(axis=0)
        self._highest = max(self._highest, float(played.rows[:, Column.HIGHEST].max()))
        if len(played.paths):
            self._paths.append(played.paths)

    def total(self, column: Column) -> float:
        return float(self._sums[column])

    def statistics(self) -> dict[str, Any]:
        """The fields of a Result that come from the samples."""
        samples, start = self._plan.samples, hundredths(self._plan.bankroll)
        finals, lows = self._finals, self._lows
        mean = self.total(Column.FINAL) / samples
        squares = sum(float(np.square(block - mean).sum()) for block in _blocks(finals))
        edge, error = self._house_edge(
            sum(float((start - b).sum(dtype=float)) for b in _blocks(finals))
        )
        return {
            "samples": samples,
            "rounds": int(self.total(Column.ROUNDS)),
            "avg_final": mean / 100,
            "sdv_final": math.sqrt(squares / max(samples - 1, 1)) / 100,
            "min_final": int(finals.min()) / 100,
            "max_final": int(finals.max()) / 100,
            "avg_minimum": self.total(Column.LOWEST) / samples / 100,
            "min_minimum": int(lows.min()) / 100,
            "avg_maximum": self.total(Column.HIGHEST) / samples / 100,
            "max_maximum": self._highest / 100,
            "ruin": self.total(Column.BROKE) / samples,
            "ahead": int(np.count_nonzero(finals > start)) / samples,
            "house_edge": edge,
            "house_edge_se": error,
            "initial_wagered": self.total(Column.INITIAL_WAGERED) / 100,
            "total_wagered": self.total(Column.TOTAL_WAGERED) / 100,
            "dist_final": histogram(finals),
            "dist_minimum": histogram(lows),
            "over_time": self._course(),
        }

    def _house_edge(self, loss: float) -> tuple[float | None, float | None]:
        """A ratio of two sums, so its error comes from the residuals: loss less edge times bet."""
        wagered = self.total(Column.INITIAL_WAGERED)
        if not wagered:
            return None, None
        edge = loss / wagered
        residuals = (
            self.total(Column.LOSS_BY_LOSS)
            - 2 * edge * self.total(Column.LOSS_BY_BET)
            + edge * edge * self.total(Column.BET_BY_BET)
        )
        return edge, math.sqrt(max(residuals, 0)) / wagered

    def _course(self) -> Course:
        paths = np.concatenate(self._paths) / 100
        bands = np.percentile(paths, (5, 25, 50, 75, 95), axis=0).round(2).tolist()
        return Course(
            len(paths), self._plan.checkpoints, paths.mean(axis=0).round(4).tolist(), *bands
        )


def histogram(amounts: np.ndarray) -> Histogram:
    """Of amounts in hundredths.

    Bankrolls often move in steps, of 20 say. A bin is a whole number of steps wide, or some bins
    would hold more possible values than others, and the picture would look like a comb.
    """
    least, span = int(amounts.min()), int(amounts.max() - amounts.min())
    step = math.gcd(*(int(np.gcd.reduce(block - least)) for block in _blocks(amounts))) or 100
    width = step * (span // step // _MOST_BINS + 1)
    bins = span // width + 1
    counts = np.zeros(bins, dtype=np.int64)
    for block in _blocks(amounts):
        counts += np.bincount((block - least) // width, minlength=bins)
    start = least - step / 2  # so that a bar stands over its values, not beside them
    return Histogram([(start + width * edge) / 100 for edge in range(bins + 1)], counts.tolist())


def _blocks(amounts: np.ndarray) -> Iterator[np.ndarray]:
    """Arithmetic on a block at a time needs no second copy of all the samples."""
    for start in range(0, len(amounts), _BLOCK):
        yield amounts[start : start + _BLOCK]
