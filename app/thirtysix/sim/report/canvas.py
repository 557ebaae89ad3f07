"""What all the page's plots share: colours, axes and the way to SVG."""

import io
import textwrap
import warnings
from collections.abc import Callable, Sequence
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from thirtysix.sim.report.wording import printable

# Okabe and Ito's palette, which stays distinct with any kind of colour blindness.
COLORS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555")
_MOST_COLUMNS = 3
_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",  # text stays text, in the page's font
    "font.family": "sans-serif",
    "font.size": 9,
    "text.parse_math": False,  # a dollar sign in a user's name is no formula
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#888",
    "axes.grid": True,
    "axes.grid.axis": "y",
    "axes.axisbelow": True,
    "grid.color": "#e8e8e8",
    "xtick.color": "#555",
    "ytick.color": "#555",
}


def color_of(place: int) -> str:
    return COLORS[place % len(COLORS)]


def numbers() -> FuncFormatter:
    """With no exponent, even for bets of a millionth."""

    def write(value: float, place: int | None) -> str:
        return f"{float(f'{value:.13g}') + 0.0:,.12f}".rstrip("0").rstrip(".")

    return FuncFormatter(write)


def percents() -> FuncFormatter:
    return FuncFormatter(lambda share, _: f"{round(100 * share, 9) + 0.0:g}%")


def panels(
    titles: Sequence[str],
    draw: Callable[[Axes, int], None],
    name: str,
    share_x: bool = False,
    share_y: bool = False,
) -> str:
    """An SVG with a panel for each title. Its `name` sets it apart from the page's others."""
    columns = 2 if len(titles) == 4 else min(len(titles), _MOST_COLUMNS)
    rows = -(-len(titles) // columns)
    # A fixed salt gives the same ids for the same plot.
    with rc_context({**_STYLE, "svg.hashsalt": name}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # it is the browser that draws them
        figure = Figure(figsize=(10, 2.7 * rows + 0.3), layout="constrained")
        grid = figure.subplots(rows, columns, sharex=share_x, sharey=share_y, squeeze=False)
        for place, (axes, title) in enumerate(zip(grid.flat, titles, strict=False)):
            axes.set_title(textwrap.fill(printable(title), 110 // columns), loc="left", fontsize=10)
            draw(axes, place)
            axes.tick_params(labelbottom=True)
            if place % columns:
                axes.set_ylabel("")
        for spare in grid.flat[len(titles) :]:
            spare.set_visible(False)
        svg = io.StringIO()
        no_metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        figure.savefig(svg, format="svg", metadata=no_metadata)
    return svg.getvalue()[svg.getvalue().index("<svg") :]
