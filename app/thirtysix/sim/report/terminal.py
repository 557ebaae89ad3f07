"""The report, and the list of a game's strategies and rules, in the terminal."""

from collections.abc import Iterator

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from thirtysix.sim import settings
from thirtysix.sim.game import Game
from thirtysix.sim.report.wording import heading, printable, row_groups, rules_line, value_text
from thirtysix.sim.results import Histogram, Report, Result
from thirtysix.sim.strategy import label_of

_BARS = "▁▂▃▄▅▆▇█"
_ASCII_BARS = "_.:-=+*#"
_SKETCH_WIDTH = 14
_TITLE_WIDTH = 22
_WIDEST_NAME = 26
_GAP = 3


def print_report(report: Report, console: Console) -> None:
    console.print(Text(heading(report), "bold"), soft_wrap=True)
    console.print(Text(rules_line(report), "dim"), soft_wrap=True)
    bars = _BARS if console.encoding.startswith("utf") else _ASCII_BARS
    for results in _as_many_as_fit(report.results, console.width):
        table = Table(box=box.HORIZONTALS, show_edge=False, pad_edge=False)
        table.add_column(no_wrap=True)
        for result in results:
            header = Text(printable(result.strategy))
            table.add_column(header, justify="right", overflow="fold", width=_width(result))
        for group in row_groups(results):
            for row in group:
                table.add_row(*map(Text, row))
            table.add_section()
        table.add_row("Finals, worst to best", *(_sketch(r.dist_final, bars) for r in results))
        table.add_row("Lows, worst to best", *(_sketch(r.dist_minimum, bars) for r in results))
        console.print()
        console.print(table)
    console.print()
    for result in report.results:
        if result.label:
            name, label = printable(result.strategy), printable(result.label)
            console.print(Text.assemble((name, "bold"), ": ", label), soft_wrap=True)


def print_game(game: Game, console: Console) -> None:
    strategies = _list_of("Strategy", "Settings", "What it does")
    for name, owner in game.strategies.items():
        defaults = " ".join(f"{k}={value_text(v)}" for k, v in settings.settings(owner()).items())
        strategies.add_row(*map(Text, (name, defaults, label_of(owner))))
    strategies.add_row("FILE.py:Class", "its fields", "Your own.")
    rules = _list_of("Rule", "Value", "Choices")
    for name, value in settings.settings(game.rules).items():
        choices = ", ".join(map(value_text, game.choices(name)))
        rules.add_row(*map(Text, (name, value_text(value), choices)))
    example = (
        f"thirtysix simulate {game.name} {next(iter(game.strategies))},unit=5 --rule min_bet=5"
    )
    console.print(strategies, "", rules, "", Text(f"For example: {example}"), sep="\n")


def _list_of(*titles: str) -> Table:
    table = Table(*titles, box=box.HORIZONTALS, show_edge=False, pad_edge=False)
    table.columns[0].no_wrap = True
    return table


def _width(result: Result) -> int:
    figures = (len(row[1]) for group in row_groups([result]) for row in group)
    return max(_SKETCH_WIDTH, min(len(result.strategy), _WIDEST_NAME), *figures)


def _as_many_as_fit(results: list[Result], width: int) -> Iterator[list[Result]]:
    """A second table is better than figures that are cut short."""
    side_by_side: list[Result] = []
    for result in results:
        needed = _TITLE_WIDTH + sum(_width(r) + _GAP for r in [*side_by_side, result])
        if side_by_side and needed > width:
            yield side_by_side
            side_by_side = []
        side_by_side.append(result)
    yield side_by_side


def _sketch(histogram: Histogram, bars: str) -> str:
    each = -(-len(histogram.counts) // _SKETCH_WIDTH)
    counts = [sum(histogram.counts[at : at + each]) for at in range(0, len(histogram.counts), each)]
    return "".join(bars[round(count / max(counts) * (len(bars) - 1))] for count in counts)
