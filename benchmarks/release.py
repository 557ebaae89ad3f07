"""Spins a second of this checkout against the latest release, in one run with interleaved turns."""

import argparse
import sys
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.crowd import Stores, enrol, spins
from benchmarks.load import run_load
from benchmarks.spins import ours
from tests.harness.release import CHECKOUT, COMMIT, NO_HISTORY, Version, in_history, install_release

PLAYERS = 1000


def side_by_side(release: Version, database: str, turns: int, seconds: float) -> None:
    with ExitStack() as stack:
        stores, sides = Stores(database, stack), []
        for name, version in ((f"release {COMMIT}", release), ("this checkout", CHECKOUT)):
            server = stack.enter_context(version.server(stores.new()))
            sides.append(ours(name, server, spins(enrol(server, PLAYERS))))
        for side in sides:
            run_load(side.port, side.requests, 0.5)
        for turn in range(turns):
            # Each goes first in turn, since a store may still be writing when the other starts.
            for side in reversed(sides) if turn % 2 else sides:
                side.measure(seconds)
        print(f"{'':<44}{'a second':>9}{'p50 ms':>9}{'p99 ms':>9}{'CPU µs':>9}{'MB':>7}")
        print("\n".join(side.row() for side in sides))
    old, new = sides
    ratios = [b.rate / a.rate for a, b in zip(old.runs, new.runs, strict=True)]
    print(
        f"  this checkout against the release: {median(ratios):.2f}, the median of {turns} turns "
        f"({min(ratios):.2f} to {max(ratios):.2f})"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--database", choices=["sqlite", "postgres"], help="default: both")
    parser.add_argument("--turns", type=int, default=12)
    parser.add_argument("--seconds", type=float, default=2, help="of each turn")
    options = parser.parse_args()
    if not in_history():
        sys.exit(NO_HISTORY)
    with TemporaryDirectory(prefix="thirtysix-release-") as folder:
        release = install_release(Path(folder))
        for database in [options.database] if options.database else ["sqlite", "postgres"]:
            print(f"\n{database}: 10 bets a spin, 64 connections, one worker", flush=True)
            side_by_side(release, database, options.turns, options.seconds)


if __name__ == "__main__":
    main()
