"""Writing a report to a file, in the format that its extension names."""

import csv
import io
import json
from collections.abc import Callable
from functools import partial
from pathlib import Path

from thirtysix.sim.errors import SimulationError, choose_from
from thirtysix.sim.results import Report

# A spreadsheet would run a cell that starts with one of these.
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def check_destination(path: Path) -> None:
    """Called before the run, so that a long one is not lost to a slip in the file's name."""
    _format_of(path)
    try:
        is_new = not path.exists()
        path.open("a").close()
        if is_new:
            path.unlink()
    except OSError as error:
        raise _cannot_write(path, error) from error


def write_report(report: Report, path: Path) -> None:
    text = _format_of(path)(report)
    try:
        path.write_bytes(text.encode(errors="replace"))
    except OSError as error:
        raise _cannot_write(path, error) from error


def _format_of(path: Path) -> Callable[[Report], str]:
    if path.suffix.lower() not in _FORMATS:
        choices = choose_from(path.suffix, _FORMATS)
        raise SimulationError(f"the report {path} has no known extension{choices}")
    return _FORMATS[path.suffix.lower()]


def _cannot_write(path: Path, error: OSError) -> SimulationError:
    return SimulationError(f"cannot write the report {path}: {error.strerror}")


def _json(report: Report) -> str:
    return json.dumps(report.as_dict(), indent=1, allow_nan=False) + "\n"


def _delimited(report: Report, delimiter: str) -> str:
    """A row for each strategy. A histogram is one cell, of JSON."""
    rows = [
        {name: _cell(value) for name, value in result.as_dict().items() if name != "over_time"}
        | {"game": report.game, "seed": report.seed}
        for result in report.results
    ]
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), delimiter=delimiter, lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, dict):
        return json.dumps(value, separators=(",", ":"))
    if isinstance(value, str) and value.startswith(_FORMULA_STARTS):
        return f"'{value}"
    return value


def _html(report: Report) -> str:
    from thirtysix.sim.report.page import page  # matplotlib is slow to import

    return page(report)


_FORMATS: dict[str, Callable[[Report], str]] = {
    ".tsv": partial(_delimited, delimiter="\t"),
    ".csv": partial(_delimited, delimiter=","),
    ".json": _json,
    ".html": _html,
}
