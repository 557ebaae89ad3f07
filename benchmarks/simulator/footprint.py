"""How long the command takes to start, and how its memory grows. For Linux.

python benchmarks/simulator/footprint.py
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

ROOT = Path(__file__).parents[2]
TURNS = 5
MOST_TIMES_NUMBA = 5
MOST_BYTES_A_SAMPLE = 100
NOISE = 4 * 2**20  # between two runs of one command, in bytes
DEFAULT_RUNS = (
    "roulette martingale",
    "craps pass-come",
    "blackjack basic",
    "caribbean-stud wizard",
    "blackjack app/thirtysix/sim/games/blackjack/strategies.py:HiLo",  # as a user's file
)


def run(*arguments: str) -> tuple[float, int]:
    """The seconds that Python takes with these arguments, and its peak memory in bytes."""
    started = time.perf_counter()
    pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True, "cwd": ROOT}
    with subprocess.Popen([sys.executable, *arguments], **pipes) as process:
        errors = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{' '.join(arguments)} failed:\n{errors}")
    return time.perf_counter() - started, usage.ru_maxrss * 1024


def simulate(words: str) -> tuple[float, int]:
    return run("-m", "thirtysix", "simulate", *words.split())


def report(text: str, is_met: bool) -> bool:
    print(f"{text}: {'met' if is_met else 'MISSED'}")
    return is_met


def start_up(words: str) -> bool:
    first, _ = simulate(words)  # compiles, since the cache starts empty
    turns = [(simulate(words)[0], run("-c", "import numba")[0]) for _ in range(TURNS)]
    ours, numba = map(statistics.median, zip(*turns, strict=True))
    text = f"{words}: first {first:.1f} s, then {ours:.2f} s, {ours / numba:.1f} times import numba"
    return report(f"{text} (target: under {MOST_TIMES_NUMBA})", ours < MOST_TIMES_NUMBA * numba)


def sweep_compiles_once() -> bool:
    """A cold cache gets a file for the game and one for the strategy, however many values."""

    def cold(units: str) -> tuple[float, int]:
        with (
            tempfile.TemporaryDirectory() as folder,
            patch.dict(os.environ, NUMBA_CACHE_DIR=folder),
        ):
            seconds, _ = simulate(f"roulette martingale,unit={units}")
            return seconds, len(list(Path(folder).rglob("*.nbc")))

    (one, one_files), (ten, ten_files) = cold("1"), cold("1/2/3/4/5/6/7/8/9/10")
    text = f"first run of 1 value: {one:.1f} s, {one_files} compiled files; "
    text += f"of 10 values: {ten:.1f} s, {ten_files} (target: no more files)"
    return report(text, ten_files == one_files > 0)


def memory_by_rounds() -> bool:
    visit = "roulette passenger57 --bankroll 1e9 --rounds"
    simulate(f"{visit} 100")  # compiling takes memory, which would hide some growth
    few, many = (simulate(f"{visit} {rounds}")[1] for rounds in (100, 200_000))
    text = f"100 rounds: {few / 2**20:.0f} MiB; 200,000 rounds: {many / 2**20:.0f} MiB"
    return report(f"{text} (target: no growth)", many - few < NOISE)


def memory_by_samples() -> bool:
    few, many = 1_000_000, 11_000_000
    visit = "roulette passenger57 --rounds 5 --samples"
    each = (simulate(f"{visit} {many}")[1] - simulate(f"{visit} {few}")[1]) / (many - few)
    text = f"{each:.0f} bytes a sample (target: under {MOST_BYTES_A_SAMPLE})"
    return report(text, each < MOST_BYTES_A_SAMPLE)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["NUMBA_CACHE_DIR"]:
        verdicts = [*map(start_up, DEFAULT_RUNS), sweep_compiles_once()]
        sys.exit(not all([*verdicts, memory_by_rounds(), memory_by_samples()]))
