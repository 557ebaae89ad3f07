"""The report as one HTML page, which loads nothing and runs no script."""

from html import escape

from thirtysix.sim.report import plots
from thirtysix.sim.report.wording import heading, row_groups, rules_line
from thirtysix.sim.results import Report

_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; color: #1d1d1d; background: #fff;
       max-width: 62rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
h1 { font-size: 1.35rem; margin-bottom: 0 }
h2 { font-size: 1.1rem; margin: 2rem 0 0 }
p { color: #555; margin: .2rem 0 .8rem }
ul { list-style: none; padding: 0 }
li b { border-left: .7em solid; padding-left: .4em; color: inherit }
.wide { overflow-x: auto; margin: 0 }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; overflow-wrap: normal }
th, td { padding: .12rem 0 .12rem 2rem; text-align: right }
tbody { border-top: 1px solid #ccc }
tbody th { padding-left: 0; text-align: left; font-weight: normal; white-space: pre }
tbody tr:hover { background: #f3f3f3 }
svg { width: 100%; min-width: 40rem; height: auto }
"""


def page(report: Report) -> str:
    charted = report.results[0].over_time.samples
    whose = "" if charted == report.samples else f" These are the first {charted:,} samples."
    figures = [
        _figure(
            "Bankroll over time",
            "The solid line is the median, and the dashed line the mean. Half of the samples lie "
            f"in the dark band, and nine in ten in the light one.{whose}",
            plots.bankroll_over_time(report),
        ),
        _figure(
            "Final bankroll",
            "What the players left with. The dotted line is what they came with.",
            plots.distribution(report, lambda result: result.dist_final, "final bankroll"),
        ),
        _figure(
            "Lowest point",
            "The least that each player had during the visit.",
            plots.distribution(report, lambda result: result.dist_minimum, "lowest bankroll"),
        ),
    ]
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(heading(report))}</title>
<style>{_STYLE}</style>
<h1>{escape(heading(report))}</h1>
<p>{escape(rules_line(report))}</p>
{_legend(report)}
{_table(report)}
{"".join(figures)}
</html>
"""


def _legend(report: Report) -> str:
    items = (
        f'<li><b style="border-color: {plots.color_of(place)}">{escape(result.strategy)}</b> '
        f"{escape(result.label)}</li>"
        for place, result in enumerate(report.results)
    )
    return f"<ul>{''.join(items)}</ul>"


def _table(report: Report) -> str:
    names = "".join(f'<th scope="col">{escape(result.strategy)}</th>' for result in report.results)
    bodies = (f"<tbody>{''.join(map(_row, group))}</tbody>" for group in row_groups(report.results))
    head = f"<thead><tr><td></td>{names}</tr></thead>"
    return f'<div class="wide"><table>{head}{"".join(bodies)}</table></div>'


def _row(row: list[str]) -> str:
    title, *figures = map(escape, row)
    return f'<tr><th scope="row">{title}</th>{"".join(f"<td>{f}</td>" for f in figures)}</tr>\n'


def _figure(title: str, caption: str, svg: str) -> str:
    picture = f'<figure class="wide" role="img" aria-label="{title}">{svg}</figure>'
    return f"<h2>{title}</h2>\n<p>{caption}</p>\n{picture}\n"
