"""The two wheels and their pockets."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeAlias

Pocket: TypeAlias = str
WheelName: TypeAlias = Literal["european", "american"]
Color: TypeAlias = Literal["red", "black", "green"]

ZEROS: frozenset[Pocket] = frozenset({"0", "00"})
NUMBERS = range(1, 37)
# Odd numbers are red from 1 to 10 and from 19 to 28; even numbers are red elsewhere.
RED: frozenset[Pocket] = frozenset(
    str(n) for n in NUMBERS if n % 2 == (1 if n <= 10 or 19 <= n <= 28 else 0)
)


def color(pocket: Pocket) -> Color:
    if pocket in ZEROS:
        return "green"
    return "red" if pocket in RED else "black"


def rank(pocket: Pocket) -> tuple[int, int]:
    """Sorts pockets ascending, with 00 right after 0."""
    return int(pocket), len(pocket)


@dataclass(frozen=True, eq=False)
class Wheel:
    name: WheelName
    order: tuple[Pocket, ...]  # clockwise from 0

    @cached_property
    def pockets(self) -> tuple[Pocket, ...]:
        """In the order that a draw indexes them: 0 to 36, then 00."""
        return tuple(sorted(self.order, key=lambda p: 37 if p == "00" else int(p)))

    def neighbours(self, pocket: Pocket, each_side: int) -> list[Pocket]:
        at = self.order.index(pocket)
        return [self.order[i % len(self.order)] for i in range(at - each_side, at + each_side + 1)]


def _wheel(name: WheelName, order: str) -> Wheel:
    return Wheel(name, tuple(order.split()))


EUROPEAN = _wheel(
    "european",
    "0 32 15 19 4 21 2 25 17 34 6 27 13 36 11 30 8 23 10 "
    "5 24 16 33 1 20 14 31 9 22 18 29 7 28 12 35 3 26",
)
AMERICAN = _wheel(
    "american",
    "0 28 9 26 30 11 7 20 32 17 5 22 34 15 3 24 36 13 1 "
    "00 27 10 25 29 12 8 19 31 18 6 21 33 16 4 23 35 14 2",
)
WHEELS: dict[WheelName, Wheel] = {wheel.name: wheel for wheel in (EUROPEAN, AMERICAN)}
