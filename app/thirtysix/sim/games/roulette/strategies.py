"""The built-in roulette strategies. Each could be copied into a user's file as it stands."""

from thirtysix.sim.games.roulette.table import RouletteTable


class Flat:
    """The same bet on one key, every spin."""

    unit: float = 10
    key: str = "n:17"

    def start_round(self, table: RouletteTable) -> None:
        short = table.bankroll < self.unit
        table.bet(self.key, table.most(self.key) if short else self.unit)


class Passenger57:
    """Always bet on black."""

    unit: float = 10

    def start_round(self, table: RouletteTable) -> None:
        table.bet("ev:black", table.affordable(self.unit))


class SevenBlacks:
    """Wait for seven blacks in a row, then bet on red until the run ends."""

    unit: float = 10
    wait: int = 7
    _blacks: int = 0

    def start_round(self, table: RouletteTable) -> None:
        if self._blacks >= self.wait:
            table.bet("ev:red", table.affordable(self.unit))

    def end_round(self, table: RouletteTable) -> None:
        self._blacks = self._blacks + 1 if table.color == "black" else 0


class Progression:
    """Bets a multiple of the unit that follows wins and losses, as far as the table allows."""

    unit: float = 10
    key: str = "ev:black"
    _multiple: float = 1

    def start_round(self, table: RouletteTable) -> None:
        most = table.most(self.key)
        # A unit above the table's limit is a mistake to report, not one to mend.
        if most < self.unit <= table.bankroll:
            most = self.unit
        table.bet(self.key, min(self.unit * self._multiple, most))

    def end_round(self, table: RouletteTable) -> None:
        if table.net > 0:
            self.win()
        elif table.net < 0:
            self.lose()

    def win(self) -> None:
        self._multiple = 1

    def lose(self) -> None:
        self._multiple = 1


# Beyond any table's limit. A losing run stops counting here, so that no number overflows.
_LARGEST_MULTIPLE = 10**12
_LONGEST_LINE = 256


class Martingale(Progression):
    """Double the bet after a loss; go back to one unit after a win."""

    def lose(self) -> None:
        self._multiple = min(self._multiple * 2, _LARGEST_MULTIPLE)


class DAlembert(Progression):
    """One unit more after a loss, one unit less after a win."""

    def win(self) -> None:
        self._multiple = max(self._multiple - 1, 1)

    def lose(self) -> None:
        self._multiple += 1


class Fibonacci(Progression):
    """One step up 1, 1, 2, 3, 5, 8 after a loss, two steps down after a win."""

    _previous: float = 0

    def win(self) -> None:
        for _ in range(2):
            if self._previous > 0:
                self._previous, self._multiple = self._multiple - self._previous, self._previous

    def lose(self) -> None:
        if self._multiple < _LARGEST_MULTIPLE:
            self._previous, self._multiple = self._multiple, self._multiple + self._previous


class Labouchere(Progression):
    """Bet the ends of the line 1, 2, 3, 4: a win crosses them off, a loss is added to it."""

    line: tuple[int, ...] = (1, 2, 3, 4)

    def __init__(self, line: tuple[int, ...] = line) -> None:
        if len(line) >= _LONGEST_LINE or not all(0 < n <= _LARGEST_MULTIPLE for n in line):
            wanted = f"fewer than {_LONGEST_LINE} numbers, each from 1 to {_LARGEST_MULTIPLE:,}"
            raise ValueError(f"a line has {wanted}")
        self.__doc__ = str(self.__doc__).replace("1, 2, 3, 4", ", ".join(map(str, line)))
        self.line = line
        # A list that keeps its length compiles, so the line goes round in a ring.
        self._ring = [0] * _LONGEST_LINE
        self._first = 0
        self._length = 0
        self._read_line()

    def win(self) -> None:
        self._first = (self._first + 1) % len(self._ring)
        self._length -= 2
        self._read_line()

    def lose(self) -> None:
        end = (self._first + self._length) % len(self._ring)
        self._ring[end] = int(min(self._multiple, _LARGEST_MULTIPLE))
        self._length += 1
        self._read_line()

    def _read_line(self) -> None:
        if not 0 < self._length < len(self._ring):  # all crossed off, or given up
            self._first, self._length = 0, len(self.line)
            for place in range(len(self.line)):
                self._ring[place] = self.line[place]
        self._multiple = self._ring[self._first]
        if self._length > 1:
            self._multiple += self._ring[(self._first + self._length - 1) % len(self._ring)]


class OneThreeTwoSix(Progression):
    """Bet 1, 3, 2 and 6 units while winning; start again after a loss or the fourth win."""

    _step: int = 0

    def win(self) -> None:
        self._step = (self._step + 1) % 4
        self._multiple = (1, 3, 2, 6)[self._step]

    def lose(self) -> None:
        self._step = 0
        self._multiple = 1


STRATEGIES: dict[str, type] = {
    "passenger57": Passenger57,
    "flat": Flat,
    "seven-blacks": SevenBlacks,
    "martingale": Martingale,
    "dalembert": DAlembert,
    "fibonacci": Fibonacci,
    "labouchere": Labouchere,
    "1326": OneThreeTwoSix,
}
