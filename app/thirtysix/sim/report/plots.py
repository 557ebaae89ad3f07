"""The page's plots, as SVG."""

import io
import textwrap
import warnings
from collections.abc import Callable, Sequence

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter, StrMethodFormatter

from thirtysix.sim.report.wording import printable
from thirtysix.sim.results import Histogram, Report, Result

# Okabe and Ito's palette, which stays distinct with any kind of colour blindness.
COLORS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555")
_MOST_COLUMNS = 3


def color_of(place: int) -> str:
    return COLORS[place % len(COLORS)]


def bankroll_over_time(report: Report) -> str:
    def draw(axes: Axes, result: Result, color: str) -> None:
        course = result.over_time
        for low, high in ((course.p5, course.p95), (course.p25, course.p75)):
            axes.fill_between(course.rounds, low, high, color=color, alpha=0.2, linewidth=0)
        axes.plot(course.rounds, course.median, color=color, linewidth=1.6)
        axes.plot(course.rounds, course.mean, color="#222", linewidth=1.1, linestyle="--")
        axes.axhline(report.bankroll, color="#666", linewidth=0.8, linestyle=":")
        axes.set_xlim(0, report.round_limit)
        axes.yaxis.set_major_formatter(StrMethodFormatter("{x:,.10g}"))

    return _panels(report.results, draw, "round", "bankroll", same_heights=True)


def distribution(report: Report, of: Callable[[Result], Histogram], title: str) -> str:
    def draw(axes: Axes, result: Result, color: str) -> None:
        histogram = of(result)
        shares = np.array(histogram.counts) / result.samples
        axes.stairs(shares, histogram.edges, fill=True, color=color, alpha=0.85)
        axes.axvline(report.bankroll, color="#666", linewidth=0.8, linestyle=":")
        axes.yaxis.set_major_formatter(PercentFormatter(1))

    # Each strategy has bins of its own width, so their heights are not to be compared.
    return _panels(report.results, draw, title, "samples", same_heights=False)


def _panels(
    results: Sequence[Result],
    draw: Callable[[Axes, Result, str], None],
    across: str,
    up: str,
    same_heights: bool,
) -> str:
    """A panel for each strategy, on one scale."""
    columns = 2 if len(results) == 4 else min(len(results), _MOST_COLUMNS)
    rows = -(-len(results) // columns)
    with (
        # Text stays text, in the page's font. A fixed salt gives the same ids for the same plot.
        rc_context({"svg.fonttype": "none", "svg.hashsalt": across, "font.size": 9}),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph")  # it is the browser that draws them
        figure = Figure(figsize=(10, 2.7 * rows + 0.2), layout="constrained")
        grid = figure.subplots(rows, columns, sharex=True, sharey=same_heights, squeeze=False)
        for place, (axes, result) in enumerate(zip(grid.flat, results, strict=False)):
            draw(axes, result, color_of(place))
            title = textwrap.fill(printable(result.strategy), 100 // columns)
            axes.set_title(title, loc="left", fontsize=10, parse_math=False)
            axes.set(xlabel=across, ylabel=up if place % columns == 0 else "")
            axes.xaxis.set_major_locator(MaxNLocator(12 // columns + 1, steps=[1, 2, 5, 10]))
            axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.10g}"))
            axes.tick_params(labelbottom=True)
            axes.spines[["top", "right"]].set_visible(False)
        for spare in grid.flat[len(results) :]:
            spare.set_visible(False)
        svg = io.StringIO()
        no_metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        figure.savefig(svg, format="svg", metadata=no_metadata)
    return svg.getvalue()[svg.getvalue().index("<svg") :]
