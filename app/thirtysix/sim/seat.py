"""The player's place at any table: the money, the limits and the count of rounds."""

from collections.abc import Callable

from thirtysix.sim.events import check_number, note, refuse, refuse_stake
from thirtysix.sim.money import Money, minor_units

MOST_ACTIONS = 10_000


class Seat:
    """All amounts are in minor units. Nothing here is hidden from the player."""

    def __init__(self, min_bet: int, max_bet: int, money: Money) -> None:
        self.decimals = money.decimals
        self.per_unit = money.per_unit
        self.most_units = float(money.most)
        self.min_bet = min_bet
        self.max_bet = max_bet
        self.listener: Callable[[str], None] | None = None
        self.take(0)

    def take(self, bankroll: int) -> None:
        """A new player sits down."""
        self.cash = bankroll
        self.bankroll = bankroll  # the cash, and the stakes that are not yet decided
        self.lowest = bankroll
        self.highest = bankroll
        self.initial_wagered = 0.0
        self.total_wagered = 0.0
        self.expected_loss = 0.0  # on the bets made, where the game can work it out
        self.round = 0
        self.rolls = 0
        self.net = 0
        self.actions = 0
        self.betting = False
        self.leaving = False

    def open_betting(self) -> None:
        self.betting = True
        self.actions = 0

    def count_action(self) -> None:
        self.actions += 1
        if self.actions > MOST_ACTIONS:
            refuse("it loops: {} actions in a row, and the game has not moved on", MOST_ACTIONS)

    def offer(self, name: str, amount: float) -> int:
        """The stake that a strategy means by `amount`, if it may bet now."""
        self.count_action()
        check_number(amount, "a bet's amount is a number")
        if not self.betting:
            refuse("a bet of {} on {} comes after betting has closed", amount, name)
        if not 0 <= amount <= self.most_units:
            wrong = "a bet of {} on {} is not an amount from 0 to {:.15g}"
            refuse(wrong, amount, name, self.most_units)
        return minor_units(amount, self.per_unit)

    def check_limits(self, name: str, stake: int) -> None:
        if stake < self.min_bet:
            below = "{:money} on {} is below the min_bet of {:money}"
            refuse_stake(self, below, stake, name, self.min_bet)
        if stake > self.max_bet:
            above = "{:money} on {} is above the max_bet of {:money}"
            refuse_stake(self, above, stake, name, self.max_bet)

    def put_down(self, name: str, stake: int) -> None:
        if stake > self.cash:
            short = "{:money} on {} is more than the {:money} that it has"
            refuse_stake(self, short, stake, name, self.cash)
        self.cash -= stake
        note(self, "bet {:money} on {}", stake, name)

    def take_back(self, name: str, stake: int) -> None:
        """A stake returns undecided, and so does not count as wagered."""
        self.cash += stake
        note(self, "return {:money} from {}", stake, name)

    def settle(self, name: str, stake: int, payout: int, initial: int) -> None:
        """Decide a bet. `payout` includes the stake, of which `initial` was an initial bet."""
        self.cash += payout
        self.bankroll += payout - stake
        self.initial_wagered += initial
        self.total_wagered += stake
        if payout > stake:
            note(self, "win {:money} on {}", payout - stake, name)
        elif payout < stake:
            note(self, "lose {:money} on {}", stake - payout, name)
        else:
            note(self, "push {:money} on {}", stake, name)

    def mark(self) -> None:
        """Called once all the bets on one spin, roll or deal are decided."""
        self.lowest = min(self.lowest, self.bankroll)
        self.highest = max(self.highest, self.bankroll)
