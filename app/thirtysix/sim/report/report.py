"""What `simulate` returns: the findings, which can write themselves to a file."""

from pathlib import Path

from thirtysix.sim.report.files import write_report
from thirtysix.sim.results import Findings


class Report(Findings):
    """The results, and all that is needed to get them again."""

    def write(self, file: str | Path) -> None:
        """As a .tsv, .csv, .json or .html file, by its extension."""
        write_report(self, Path(file))
