"""`thirtysix simulate`. The simulator is imported only when the command runs."""

import atexit
import gc
import io
import shlex
import sys
from contextlib import ExitStack
from enum import StrEnum
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option
from typer.core import TyperCommand

from thirtysix.cli.failure import fail

_EXTRA = ("numpy", "numba", "matplotlib")
_INTERRUPTED = 130


class EngineName(StrEnum):
    COMPILED = "compiled"
    PYTHON = "python"


class SimulateCommand(TyperCommand):
    """Lets one `--watch` take several patterns, which Typer's options cannot."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        spelled_out: list[str] = []
        for arg in args:
            if spelled_out[-2:-1] == ["--watch"] and not arg.startswith("-"):
                spelled_out.append("--watch")
            spelled_out.append(arg)
        return super().parse_args(ctx, spelled_out)


def simulate(
    game: Annotated[
        str, Argument(metavar="GAME", help="roulette, craps, blackjack or caribbean-stud.")
    ],
    strategies: Annotated[
        list[str] | None,
        Argument(
            metavar="[STRATEGY]...",
            help="A built-in name or FILE.py:Class, with settings after commas: "
            "pass-come,come=2,odds=2. Slashes sweep a setting: martingale,unit=1/2/5. "
            "With none, lists the game's strategies and rules.",
            show_default=False,
        ),
    ] = None,
    samples: Annotated[int, Option(help="Visits to play with each strategy.")] = 1000,
    rounds: Annotated[int, Option(help="The most rounds in a visit.")] = 100,
    bankroll: Annotated[float, Option(help="What a visit starts with.")] = 1000,
    seed: Annotated[int | None, Option(help="Repeats a run. By default, a new one.")] = None,
    rule: Annotated[
        list[str] | None,
        Option(metavar="NAME=VALUE", help="Sets a rule, or sweeps it: decks=2/6. May be repeated."),
    ] = None,
    tables: Annotated[
        Path | None, Option(metavar="FILE", help="The service's tables file, for roulette.")
    ] = None,
    stop_win: Annotated[float | None, Option(help="Leave once this much ahead.")] = None,
    stop_loss: Annotated[float | None, Option(help="Leave once this much behind.")] = None,
    stop_sd: Annotated[
        float | None,
        Option(help="Leave this many standard deviations up or down, by a run without stops."),
    ] = None,
    house: Annotated[
        int | None,
        Option(metavar="N", help="Also find the reserve that the house needs for N visits."),
    ] = None,
    samples_file: Annotated[
        Path | None, Option(metavar="FILE", help="Write a row for each sample, as .csv or .tsv.")
    ] = None,
    report: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="Also write a .tsv, .csv, .json or .html. May be repeated."),
    ] = None,
    detail: Annotated[bool, Option("--detail", help="Print every event.")] = False,
    watch: Annotated[
        list[str] | None,
        Option(metavar="PATTERN...", help="Print the events that match a word or regex."),
    ] = None,
    engine: Annotated[EngineName, Option(help="python skips compiling.")] = EngineName.COMPILED,
    cores: Annotated[int | None, Option(help="How many to use. By default, all.")] = None,
) -> None:
    """See what betting strategies do to a bankroll."""
    if missing := [package for package in _EXTRA if find_spec(package) is None]:
        # By this interpreter, since a bare `pip` may belong to another environment.
        install = f'{shlex.quote(sys.executable)} -m pip install -e ".[sim]"'
        fail(f"the simulator needs {', '.join(missing)}. In a clone of thirtysix, run: {install}")
    if detail and watch:
        fail("--detail prints every event and --watch only some: give one of them")
    if watch and not strategies:
        fail("name the strategies before --watch, which takes the words after it as patterns")

    from rich.console import Console

    from thirtysix import sim
    from thirtysix.sim.games import open_game, tables_in
    from thirtysix.sim.report import files, live, terminal
    from thirtysix.sim.report.wording import printable
    from thirtysix.sim.settings import pairs

    # Collecting Numba's objects at exit is a third of a short run. A user's own code may
    # count on that collection, to flush a file that it left open.
    if not any(".py" in strategy.lower() for strategy in strategies or ()):
        atexit.register(gc.freeze)

    if isinstance(sys.stdout, io.TextIOWrapper):  # a label may not fit the terminal's encoding
        sys.stdout.reconfigure(errors="replace")
    out, errors = Console(highlight=False), Console(stderr=True, highlight=False)
    try:
        rules = pairs(rule or (), "rule")
        if not strategies:
            terminal.print_game(open_game(game, rules, tables_in(tables)), out)
            return
        for path in report or ():
            files.check_destination(path)
        if samples_file:
            files.check_samples_destination(samples_file, report or ())
        on_event = live.event_printer(watch or ()) if detail or watch else None
        with ExitStack() as showing:
            showing.enter_context(live.showing_notices(errors))
            found = sim.simulate(
                game,
                *strategies,
                samples=samples,
                rounds=rounds,
                bankroll=bankroll,
                seed=seed,
                rules=rules,
                tables=tables,
                stop_win=stop_win,
                stop_loss=stop_loss,
                stop_sd=stop_sd,
                house=house,
                engine=engine.value,
                cores=cores,
                on_event=on_event,
                on_progress=(
                    None if on_event else showing.enter_context(live.showing_progress(errors))
                ),
            )
        try:
            for path in report or ():
                found.write(path)
            if samples_file:
                files.write_samples(found, samples_file)
        finally:  # neither a full disk nor a closed pipe may cost both copies of the results
            terminal.print_report(found, out)
    except sim.SimulationError as error:
        fail("\n".join(map(printable, str(error).split("\n"))))
    except KeyboardInterrupt:
        typer.echo("thirtysix: interrupted", err=True)
        raise typer.Exit(_INTERRUPTED) from None
