"""The chips on a craps table, and when each bet may be made or taken down."""

from collections.abc import Sequence
from itertools import product
from typing import NoReturn

from thirtysix.sim.errors import choose_from
from thirtysix.sim.events import refuse
from thirtysix.sim.games.craps.bets import POINTS, CrapsBet
from thirtysix.sim.seat import Seat

ROLLS = tuple(product(range(1, 7), repeat=2))
# Every price is a whole number of thirtieths: 7 to 6, 9 to 5, 2 to 3.
PRICED_STAKE = 30
UNDECIDED = NOWHERE = -1
OFF = 0


class Spot:
    """One bet of the rule book, with its price for each roll, and the money on it."""

    def __init__(self, bet: CrapsBet, places: dict[tuple[str, int], int]) -> None:
        self.name = f"{bet.name} {bet.number}" if bet.number else bet.name
        self.place = places[bet.name, bet.number]
        self.pays = self._prices(bet)
        self.travels_to = [
            places.get((bet.name, total), NOWHERE) if bet.travels else NOWHERE
            for total in range(13)
        ]
        self.is_box = bet.travels
        self.takes_bets = not bet.number or (bet.name, 0) not in places
        self.is_contract = bet.is_contract
        self.stays_up = bet.stays_up
        self.off_on_come_out = bet.off_on_come_out
        self.backs = places.get((bet.backs, bet.number), NOWHERE)
        self.odds = places.get((f"{bet.name}-odds", bet.number), NOWHERE)
        self.most_odds = int(bet.most_odds * PRICED_STAKE)
        self.stake = 0
        self.in_play = False

    @staticmethod
    def _prices(bet: CrapsBet) -> list[int]:
        by_total = {total: int((1 + odds) * PRICED_STAKE) for total, odds in bet.wins.items()}
        by_total |= dict.fromkeys(bet.loses, 0)
        return [
            0
            if bet.needs_doubles and a != b and a + b in bet.wins
            else by_total.get(a + b, UNDECIDED)
            for a, b in ROLLS
        ]


class Kind:
    """The spots that share a name, by number."""

    def __init__(self, name: str, places: dict[tuple[str, int], int]) -> None:
        self.places = [places.get((name, number), NOWHERE) for number in range(13)]
        self.on_the_line = "pass" in name
        self.numbers = ", ".join(str(n) for kind, n in places if kind == name and n) or "left out"


class _Kinds(dict[str, Kind]):
    def __missing__(self, name: str) -> NoReturn:
        refuse("craps has no bet {!r}{}", name, choose_from(str(name), self))


class Layout:
    def __init__(self, seat: Seat, bets: Sequence[CrapsBet]) -> None:
        places = {(bet.name, bet.number): place for place, bet in enumerate(bets)}
        self.seat = seat
        self.spots = [Spot(bet, places) for bet in bets]
        self.boxes = [spot for spot in self.spots if spot.is_box]
        self.kinds = _Kinds({name: Kind(name, places) for name in dict(places.keys())})
        self.in_play = [0] * len(bets)  # the first `count` are the spots that may hold money
        self.count = 0
        self.point = OFF
        self.roll = NOWHERE

    def find(self, name: str, number: int) -> Spot:
        """Without a number, the line bets and their odds are those on the point."""
        kind = self.kinds[name]
        if number == 0 and kind.on_the_line:
            number = self.point
            if kind.places[number] == NOWHERE:
                number = POINTS[
                    0
                ]  # there is no point, so the line's odds are empty on every number
        if not 0 <= number <= 12 or kind.places[number] == NOWHERE:
            refuse("there is no {} bet with on={}: `on` is {}", name, number, kind.numbers)
        return self.spots[kind.places[number]]

    def count_on_numbers(self, name: str) -> int:
        places = self.kinds[name].places
        count = 0
        for number in POINTS:
            if places[number] != NOWHERE:
                count += self.spots[places[number]].stake > 0
        return count

    def place(self, name: str, number: int, stake: int) -> None:
        spot = self.find(name, number)
        if stake == 0:
            return
        if spot.backs != NOWHERE:
            self._check_odds(name, spot, stake)
        elif self.kinds[name].on_the_line and self.point != OFF:
            refuse("{:money} on {} can be bet only before a come-out roll", stake, name)
        elif not spot.takes_bets:
            refuse("{:money} on {} goes to its number by a roll: leave `on` out", stake, name)
        elif spot.is_box and not self.kinds[name].on_the_line and self.point == OFF:
            refuse("{:money} on {} can be bet only while there is a point", stake, name)
        else:
            self.seat.check_limits(spot.name, spot.stake + stake)
        self.seat.put_down(spot.name, stake)
        self.add(spot, stake)

    def add(self, spot: Spot, stake: int) -> None:
        spot.stake += stake
        if not spot.in_play:
            spot.in_play = True
            self.in_play[self.count] = spot.place
            self.count += 1

    def most_odds(self, spot: Spot) -> int:
        if spot.backs == NOWHERE:
            refuse("{} is not an odds bet", spot.name)
        return self.spots[spot.backs].stake * spot.most_odds // PRICED_STAKE

    def take_down(self, spot: Spot) -> None:
        self.seat.count_action()
        if not self.seat.betting:
            refuse("{} cannot be taken down after betting has closed", spot.name)
        if spot.stake and spot.is_contract:
            refuse("{:money} on {} must stay until it is decided", spot.stake, spot.name)
        self.give_back(spot)
        if spot.odds != NOWHERE:
            self.give_back(self.spots[spot.odds])

    def give_back(self, spot: Spot) -> None:
        if spot.stake:
            self.seat.take_back(spot.name, spot.stake)
            spot.stake = 0

    def _check_odds(self, name: str, spot: Spot, stake: int) -> None:
        """Odds answer to the bet that they back, not to min_bet and max_bet."""
        if self.spots[spot.backs].stake == 0:
            refuse("{:money} on {} has no bet on a number to back", stake, name)
        if spot.stake + stake > self.most_odds(spot):
            above = "{:money} on {} is above the {:money} that the rule odds allows"
            refuse(above, spot.stake + stake, spot.name, self.most_odds(spot))
