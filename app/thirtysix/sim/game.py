"""A game with its rules set."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import ClassVar

from thirtysix.sim import settings
from thirtysix.sim.dealer import Dealer
from thirtysix.sim.errors import SimulationError
from thirtysix.sim.money import LARGEST_BET, hundredths
from thirtysix.sim.plan import check_amount
from thirtysix.sim.seat import Seat


class Rules:
    """The rules of every game. A game's own class adds more, each with its default."""

    min_bet: float = 1
    max_bet: float = 10_000


class Game(ABC):
    name: ClassVar[str]
    strategies: ClassVar[Mapping[str, type]]
    counts_rolls: ClassVar[bool] = False
    rules: Rules

    def set_rules(self, given: Mapping[str, object]) -> None:
        vars(self.rules).update(settings.read(given, self.rules, "rule", self.name))
        least, most = self.rules.min_bet, self.rules.max_bet
        check_amount("the rule min_bet", least, LARGEST_BET)
        check_amount("the rule max_bet", most, LARGEST_BET)
        if most < least:
            raise SimulationError(f"the rule max_bet, {most:g}, is below min_bet, {least:g}")

    def choices(self, rule: str) -> tuple[object, ...]:
        """The values that a rule can take, where they are few."""
        return settings.choices(type(self.rules), rule)

    def new_seat(self) -> Seat:
        return Seat(hundredths(self.rules.min_bet), hundredths(self.rules.max_bet))

    @abstractmethod
    def new_dealer(self) -> Dealer: ...
