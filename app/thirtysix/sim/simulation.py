"""The simulator's one entry point."""

import secrets
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Literal

from thirtysix.processes import usable_cores
from thirtysix.sim import settings
from thirtysix.sim.errors import SimulationError, choose_from
from thirtysix.sim.events import Event
from thirtysix.sim.games import open_game, tables_in
from thirtysix.sim.money import MOST_UNITS, hundredths, money_text
from thirtysix.sim.plan import Plan, check_amount, check_count
from thirtysix.sim.results import Report
from thirtysix.sim.runner import Runner, log
from thirtysix.sim.strategy import load_strategy

_ENGINES = ("compiled", "python")


def simulate(
    game: str,
    *strategies: object,
    samples: int = 1000,
    rounds: int = 100,
    bankroll: float = 1000,
    seed: int | None = None,
    rules: Mapping[str, object] | None = None,
    tables: str | Path | None = None,
    stop_win: float | None = None,
    stop_loss: float | None = None,
    stop_sd: float | None = None,
    engine: Literal["compiled", "python"] = "compiled",
    cores: int | None = None,
    on_event: Callable[[Event], None] | None = None,
    on_progress: Callable[[str, float], None] | None = None,
) -> Report:
    """Play each strategy on the same random streams. The arguments are the command's options.

    A strategy is text as on the command line, a class, or an instance of one. `on_event` hears all
    that happens, and so keeps the run in CPython. `on_progress` is told what is being done, and
    the share of it that is finished. Notices go to the logger `thirtysix.sim`.

    Raises SimulationError, or its subclass StrategyError, with a message meant for the user.
    """
    seed = secrets.randbelow(10**9) if seed is None else seed
    plan = Plan(samples, rounds, bankroll, seed, stop_win, stop_loss)
    cores = usable_cores() if cores is None else cores
    check_count("cores", cores, 1, 1024)
    if stop_sd is not None:
        check_amount("stop-sd", stop_sd, most=1000)
    if engine not in _ENGINES:
        raise SimulationError(f"there is no engine {engine!r}{choose_from(engine, _ENGINES)}")
    opened = open_game(game, rules or {}, tables_in(tables))
    if not strategies:
        raise SimulationError(f"name a strategy{choose_from('', opened.strategies)}")
    runners = [Runner(opened, load_strategy(opened, given), plan, cores) for given in strategies]
    # Whoever follows the events wants those that lead up to a mistake, and a rehearsal has none.
    if on_event is None or stop_sd is not None:
        for runner in runners:
            runner.rehearse()
    if (least := opened.new_dealer().least_to_play) > hundredths(bankroll):
        log.warning("no round can be played with a bankroll below %s", money_text(least))

    tell = on_progress or (lambda doing, share: None)
    results = []
    for runner in runners:
        name, own_plan = runner.strategy.name, plan
        if engine == "compiled" and on_event is None:
            tell(f"compiling {name}", 0)
            runner.compile()
        if stop_sd is not None:
            free = replace(plan, stop_win=None, stop_loss=None)
            deviation = runner.run(free, partial(tell, f"{name}, without stops")).sdv_final
            own_plan = _with_stops(plan, stop_sd * deviation, name)
        results.append(runner.run(own_plan, partial(tell, name), on_event))
    rules = settings.settings(opened.rules)
    return Report(game, rules, samples, rounds, float(bankroll), seed, results)


def _with_stops(plan: Plan, distance: float, name: str) -> Plan:
    """The nearer stop applies, where one was also given."""
    distance = min(round(distance, 2), MOST_UNITS)
    if distance == 0:
        log.warning("%s ends every sample alike, so stop-sd sets no stop for it", name)
        return plan
    return replace(
        plan,
        stop_win=min(distance, plan.stop_win or distance),
        stop_loss=min(distance, plan.stop_loss or distance),
    )
