"""Caribbean stud poker, without the jackpot."""

from thirtysix.sim.game import Game, Rules
from thirtysix.sim.games.stud.dealer import StudDealer
from thirtysix.sim.games.stud.strategies import STRATEGIES


class CaribbeanStud(Game):
    name = "caribbean-stud"
    strategies = STRATEGIES

    def __init__(self) -> None:
        self.rules = Rules()

    def new_dealer(self) -> StudDealer:
        return StudDealer(self.new_seat())
