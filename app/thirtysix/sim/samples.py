"""Every sample's outcome, kept in few bytes."""

from collections.abc import Iterator

import numpy as np

from thirtysix.sim.visits import Column

# The columns of Result.samples_table(), after `sample`.
_AMOUNTS = {
    "final": Column.FINAL,
    "minimum": Column.LOWEST,
    "maximum": Column.HIGHEST,
    "initial_wagered": Column.INITIAL_WAGERED,
    "total_wagered": Column.TOTAL_WAGERED,
}
_COUNTS = {"rounds": Column.ROUNDS, "rolls": Column.ROLLS}
_KEPT = max(*_AMOUNTS.values(), *_COUNTS.values(), Column.BROKE) + 1


class Samples:
    """A batch is kept as each column's least value, and the distances from it.

    Those are whole numbers, which mostly fit in two or four bytes.
    """

    def __init__(self, per_unit: int, has_rolls: bool) -> None:
        self._per_unit = per_unit
        self._counts = {name: c for name, c in _COUNTS.items() if has_rolls or c != Column.ROLLS}
        self._batches: list[tuple[np.ndarray, np.ndarray]] = []
        self._length = 0

    def add(self, rows: np.ndarray) -> None:
        columns = rows[:, :_KEPT].T.copy()
        least = columns.min(axis=1, keepdims=True)
        columns -= least
        if (farthest := int(columns.max())) < 2**32:
            columns = columns.astype(np.min_scalar_type(farthest))
        self._batches.append((least, columns))
        self._length += len(rows)

    def read(self, column: Column, into: np.ndarray | None = None) -> np.ndarray:
        """One column, with amounts in minor units."""
        into = np.empty(self._length) if into is None else into
        start = 0
        for least, columns in self._batches:
            into[start : start + columns.shape[1]] = least[column] + columns[column]
            start += columns.shape[1]
        return into

    def tables(self) -> Iterator[np.ndarray]:
        """A structured array for each batch, with amounts in units."""
        kinds = [("sample", "i8"), *((name, "f8") for name in _AMOUNTS)]
        kinds += [*((name, "i8") for name in self._counts), ("ruin", "?")]
        first = 1
        for least, distances in self._batches:
            columns = least + distances
            table = np.empty(columns.shape[1], kinds)
            table["sample"] = np.arange(first, first + len(table))
            first += len(table)
            for name, column in _AMOUNTS.items():
                table[name] = columns[column] / self._per_unit
            for name, column in self._counts.items():
                table[name] = columns[column]
            table["ruin"] = columns[Column.BROKE]
            yield table
