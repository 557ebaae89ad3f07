"""The words and number formats that the terminal and the page share."""

from collections.abc import Callable
from typing import Any

from thirtysix.sim.results import Report, Result


def printable(text: str) -> str:
    """A user's text, without characters that would steer a terminal."""
    return "".join(char if char.isprintable() else "?" for char in text)


def heading(report: Report) -> str:
    samples = f"{report.samples:,} sample{'s' * (report.samples != 1)}"
    rounds = f"{report.round_limit:,} round{'s' * (report.round_limit != 1)}"
    bankroll = _amount(report.bankroll).removesuffix(".00")
    return f"{report.game}: {samples} of up to {rounds}, bankroll {bankroll}, seed {report.seed}"


def rules_line(report: Report) -> str:
    return ", ".join(f"{name}={value_text(value)}" for name, value in report.rules.items())


def value_text(value: object) -> str:
    """As a user would write it after `=`."""
    return printable(str(value).removesuffix(".0") if isinstance(value, float) else str(value))


def _amount(value: float) -> str:
    return f"{value:,.2f}"


_count = "{:,.0f}".format
_share = "{:.1%}".format
_edge = "{:.3%}".format

# Groups of rows: a title, the field of Result, and its format.
_GROUPS: list[list[tuple[str, str, Callable[[Any], str]]]] = [
    [
        ("House edge", "house_edge", _edge),
        ("  standard error", "house_edge_se", _edge),
        ("Ended ahead", "ahead", _share),
        ("Ended broke", "ruin", _share),
    ],
    [
        ("Final bankroll, mean", "avg_final", _amount),
        ("  standard deviation", "sdv_final", _amount),
        ("  worst", "min_final", _amount),
        ("  best", "max_final", _amount),
        ("Lowest point, mean", "avg_minimum", _amount),
        ("  worst", "min_minimum", _amount),
        ("Highest point, mean", "avg_maximum", _amount),
        ("  best", "max_maximum", _amount),
    ],
    [
        ("Initial bets", "initial_wagered", _amount),
        ("All money bet", "total_wagered", _amount),
        ("Stop at a gain of", "stop_win", _amount),
        ("Stop at a loss of", "stop_loss", _amount),
        ("Rounds", "rounds", _count),
        ("Rolls", "rolls", _count),
        ("Rounds a second", "rounds_per_second", _count),
        ("Engine", "engine", str),
    ],
]
_OPTIONAL = ("stop_win", "stop_loss", "rolls")


def row_groups(results: list[Result]) -> list[list[list[str]]]:
    """Each row is a title, then a figure for each result."""
    groups: list[list[list[str]]] = []
    for group in _GROUPS:
        groups.append([])
        for title, field, write in group:
            values = [getattr(result, field) for result in results]
            if field not in _OPTIONAL or any(value is not None for value in values):
                groups[-1].append([title, *("-" if v is None else write(v) for v in values)])
    return groups
