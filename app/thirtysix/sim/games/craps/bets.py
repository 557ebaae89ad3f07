"""The rule book of craps: what wins and loses each bet, and what it pays."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction

POINTS = (4, 5, 6, 8, 9, 10)
TOTALS = range(2, 13)
PUSH = Fraction(0)
EVENS = Fraction(1)

_PLACE_PAYS = {4: Fraction(9, 5), 5: Fraction(7, 5), 6: Fraction(7, 6)}
_ONE_ROLL_PAYS = {
    "any-7": {7: 4},
    "any-craps": {2: 7, 3: 7, 12: 7},
    "two": {2: 30},
    "three": {3: 15},
    "eleven": {11: 15},
    "twelve": {12: 30},
}


@dataclass(frozen=True)
class CrapsBet:
    """A bet, on a number if it has one. Totals that neither win nor lose leave it standing."""

    name: str
    number: int = 0
    wins: Mapping[int, Fraction | int] = field(default_factory=dict)  # total: odds to 1
    loses: tuple[int, ...] = ()
    needs_doubles: bool = False  # rolled any other way, the winning total loses
    travels: bool = False  # a point moves it to the bet of the same name on that number
    is_contract: bool = False  # cannot be taken down
    stays_up: bool = False  # after a win
    off_on_come_out: bool = False
    backs: str = ""  # for odds: the bet that they go behind,
    most_odds: Fraction = PUSH  # and the most that they may be, as a multiple of it


def true_odds(point: int) -> Fraction:
    """The ways to roll a seven, to the ways to roll the point."""
    return Fraction(6, 6 - abs(point - 7))


def all_bets(odds_multiples: Mapping[int, int], field_twelve: int) -> list[CrapsBet]:
    field_pays = {2: 2, 3: 1, 4: 1, 9: 1, 10: 1, 11: 1, 12: field_twelve}
    return [
        *_with_the_dice("pass", odds_multiples),
        *_against_the_dice("dont-pass", odds_multiples),
        *_with_the_dice("come", odds_multiples),
        *_against_the_dice("dont-come", odds_multiples),
        *map(_place, POINTS),
        *map(_hardway, (4, 6, 8, 10)),
        _one_roll("field", field_pays),
        *(_one_roll(name, pays) for name, pays in _ONE_ROLL_PAYS.items()),
    ]


def _with_the_dice(name: str, multiples: Mapping[int, int]) -> Iterator[CrapsBet]:
    yield CrapsBet(name, wins={7: EVENS, 11: EVENS}, loses=(2, 3, 12), travels=True)
    for point in POINTS:
        yield CrapsBet(name, point, wins={point: EVENS}, loses=(7,), is_contract=True)
        yield CrapsBet(
            f"{name}-odds",
            point,
            wins={point: true_odds(point)},
            loses=(7,),
            off_on_come_out=True,
            backs=name,
            most_odds=Fraction(multiples[point]),
        )


def _against_the_dice(name: str, multiples: Mapping[int, int]) -> Iterator[CrapsBet]:
    yield CrapsBet(name, wins={2: EVENS, 3: EVENS, 12: PUSH}, loses=(7, 11), travels=True)
    for point in POINTS:
        yield CrapsBet(name, point, wins={7: EVENS}, loses=(point,))
        yield CrapsBet(
            f"{name}-odds",
            point,
            wins={7: 1 / true_odds(point)},
            loses=(point,),
            backs=name,
            most_odds=multiples[point] * true_odds(point),  # enough to win the multiple
        )


def _place(number: int) -> CrapsBet:
    pays = _PLACE_PAYS[min(number, 14 - number)]
    return CrapsBet("place", number, {number: pays}, (7,), stays_up=True, off_on_come_out=True)


def _hardway(number: int) -> CrapsBet:
    pays = 7 if number in (4, 10) else 9
    return CrapsBet("hard", number, {number: pays}, (7,), needs_doubles=True, stays_up=True)


def _one_roll(name: str, pays: Mapping[int, int]) -> CrapsBet:
    return CrapsBet(name, wins=pays, loses=tuple(total for total in TOTALS if total not in pays))
