"""A strategy at the table, as the dealers call on it."""

import random
from collections.abc import Callable
from copy import deepcopy
from typing import Protocol

from thirtysix.sim.table import Table

HOOKS = ("start_round", "in_round", "end_round")
START_ROUND, IN_ROUND, END_ROUND = range(len(HOOKS))
# A hook that takes more steps than this is taken to loop for ever.
MOST_STEPS = 5_000_000


class Player(Protocol):
    def arrive(self, luck: int) -> None:
        """Go back to the strategy's first state. `luck` seeds any chances that it takes itself."""

    def call(self, hook: int, table: Table) -> None: ...


def do_nothing(strategy: object, table: Table) -> None:
    """Stands in for a hook that a strategy leaves out."""


class PythonPlayer:
    def __init__(self, strategy: object) -> None:
        self._fresh = strategy
        self._hooks: list[Callable[[Table], object] | None] = []

    def arrive(self, luck: int) -> None:
        random.seed(luck)
        strategy = deepcopy(self._fresh)
        self._hooks = [getattr(strategy, name, None) for name in HOOKS]

    def call(self, hook: int, table: Table) -> None:
        if method := self._hooks[hook]:
            method(table)
