"""What a simulation finds. Amounts are in units."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Histogram:
    """`counts[i]` samples lie from `edges[i]` up to, but not including, `edges[i + 1]`."""

    edges: list[float]
    counts: list[int]


@dataclass(frozen=True)
class Course:
    """The bankroll after each of `rounds`, over the first `samples` samples.

    A visit that has ended keeps its final bankroll.
    """

    samples: int
    rounds: list[int]
    mean: list[float]
    p5: list[float]
    p25: list[float]
    median: list[float]
    p75: list[float]
    p95: list[float]


@dataclass(frozen=True)
class Result:
    """One strategy's figures. docs/simulator.md says what each means."""

    strategy: str
    label: str
    samples: int
    rounds: int
    rolls: int | None
    avg_final: float
    sdv_final: float
    min_final: float
    max_final: float
    avg_minimum: float
    min_minimum: float
    avg_maximum: float
    max_maximum: float
    ruin: float
    ahead: float
    house_edge: float | None
    house_edge_se: float | None
    initial_wagered: float
    total_wagered: float
    stop_win: float | None
    stop_loss: float | None
    engine: str
    rounds_per_second: float = field(compare=False)
    dist_final: Histogram = field(repr=False)
    dist_minimum: Histogram = field(repr=False)
    over_time: Course = field(repr=False)

    def as_dict(self) -> dict[str, Any]:
        values = asdict(self)
        if self.rolls is None:
            del values["rolls"]
        return values


@dataclass(frozen=True)
class Report:
    """The results, and all that is needed to get them again."""

    game: str
    rules: dict[str, object]
    samples: int
    round_limit: int
    bankroll: float
    seed: int
    results: list[Result]

    def as_dict(self) -> dict[str, Any]:
        """As the JSON report holds it."""
        return vars(self) | {"results": [result.as_dict() for result in self.results]}

    def write(self, file: str | Path) -> None:
        """As a .tsv, .csv, .json or .html file, by its extension."""
        from thirtysix.sim.report import files  # which imports this module

        files.write_report(self, Path(file))
