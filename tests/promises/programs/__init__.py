"""Programs as users of the release wrote them. Each runs in its own process and prints JSON."""

from pathlib import Path

PLAY, NAMES, SIMULATE = (Path(__file__).with_name(f"{n}.py") for n in ("play", "names", "simulate"))

# The tables that PLAY needs. Two zeros halve its wait for a stake in prison.
TABLES = """
[tables]
european = { betting_seconds = 0 }
french = { zero_rule = "la-partage", betting_seconds = 0 }
prison = { wheel = "american", zero_rule = "en-prison", betting_seconds = 0 }
american = { wheel = "american", betting_seconds = 0 }
"""
