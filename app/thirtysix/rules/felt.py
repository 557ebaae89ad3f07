"""The spots on the felt, derived from its grid of 12 streets by 3 columns."""

from collections.abc import Iterator
from functools import cache

from thirtysix.rules.kinds import KINDS, OUTSIDE, Key, inside, outside
from thirtysix.rules.wheels import NUMBERS, Wheel, WheelName, rank

# The zeros sit outside the grid, so the spots that touch them follow no pattern.
_AT_ZERO: dict[WheelName, str] = {
    "european": "sp:0-1 sp:0-2 sp:0-3 st:0-1-2 st:0-2-3 f4:0-1-2-3",
    "american": "sp:0-00 sp:0-1 sp:0-2 sp:00-2 sp:00-3 st:0-1-2 st:0-00-2 st:00-2-3 f5:0-00-1-2-3",
}
# Each shape as (streets, columns) of the grid.
_SHAPES = {"sp": [(1, 2), (2, 1)], "st": [(1, 3)], "co": [(2, 2)], "sl": [(2, 3)]}


def _inside_spots(wheel: Wheel) -> Iterator[Key]:
    for pocket in wheel.pockets:
        yield inside("n", [pocket])
    for text in _AT_ZERO[wheel.name].split():
        kind, _, body = text.partition(":")
        yield inside(kind, body.split("-"))
    for kind, shapes in _SHAPES.items():
        for streets, columns in shapes:
            for first in NUMBERS:
                street, column = divmod(first - 1, 3)
                if street + streets <= 12 and column + columns <= 3:
                    yield inside(
                        kind, (first + 3 * s + c for s in range(streets) for c in range(columns))
                    )


@cache
def spots(wheel: Wheel) -> dict[str, Key]:
    """Every place where a chip can lie, by key: kind by kind, lowest numbers first."""
    order = list(KINDS)
    keys = sorted(
        _inside_spots(wheel), key=lambda k: (order.index(k.kind), sorted(map(rank, k.pockets)))
    )
    keys += [outside(kind, body) for kind, groups in OUTSIDE.items() for body in groups]
    return {key.text: key for key in keys}
