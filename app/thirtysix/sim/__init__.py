"""The strategy simulator: roulette, craps, blackjack and Caribbean stud.

>>> report = simulate("roulette", "passenger57", samples=10, seed=1, engine="python")
>>> report.results[0].initial_wagered
10000.0
"""

from thirtysix.sim.errors import SimulationError, StrategyError
from thirtysix.sim.events import Event
from thirtysix.sim.games.blackjack.strategies import BasicStrategy
from thirtysix.sim.games.blackjack.table import BlackjackTable
from thirtysix.sim.games.craps.table import CrapsTable
from thirtysix.sim.games.roulette.table import RouletteTable
from thirtysix.sim.games.stud.table import StudTable
from thirtysix.sim.report.report import Report
from thirtysix.sim.results import Result
from thirtysix.sim.simulation import simulate

__all__ = [
    "BasicStrategy",
    "BlackjackTable",
    "CrapsTable",
    "Event",
    "Report",
    "Result",
    "RouletteTable",
    "SimulationError",
    "StrategyError",
    "StudTable",
    "simulate",
]
