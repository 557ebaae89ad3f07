"""Funded players on a real server, and an endless supply of their spins."""

import itertools
import os
import random
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeAlias

import orjson

from benchmarks.load import TEN_BETS, request, run_load
from tests.harness.postgres import Cluster
from tests.harness.server import OPERATOR_KEY, Server

# Each player's id and token.
Crowd: TypeAlias = Sequence[tuple[str, str]]


class Stores:
    """Makes empty stores of one kind, and removes them with the stack."""

    def __init__(self, database: str, stack: ExitStack) -> None:
        self._stack = stack
        self._folders: list[Path] = []
        self._cluster = stack.enter_context(Cluster()) if database == "postgres" else None

    def new(self) -> Path | str:
        if self._cluster:
            return str(self._cluster.new_database())
        folder = Path(self._stack.enter_context(TemporaryDirectory(prefix="thirtysix-bench-")))
        self._folders.append(folder)
        return folder

    def cache(self) -> None:
        """Read them all, so that they are in the operating system's cache."""
        for folder in [self._cluster.folder / "base"] if self._cluster else self._folders:
            for path in filter(Path.is_file, folder.rglob("*")):
                with path.open("rb", buffering=0) as file:
                    while file.read(2**20):
                        pass


def port_of(server: Server) -> int:
    return int(server.settings["port"])


def enrol(server: Server, count: int) -> Crowd:
    ids = [f"player-{number}" for number in range(count)]
    creations = (request("POST", "/v1/players", OPERATOR_KEY, {"id": id}) for id in ids)
    created = map(orjson.loads, run_load(port_of(server), creations, keep_bodies=True).bodies)
    deposits = (
        request("POST", f"/v1/players/{id}/deposits", OPERATOR_KEY, {"amount": 10**12}, "opening")
        for id in ids
    )
    run_load(port_of(server), deposits)
    return [(player["id"], player["token"]) for player in created]


def spins(crowd: Crowd) -> Iterator[bytes]:
    """From players picked at random, each spin with a new random idempotency key."""
    templates = [
        request("POST", f"/v1/players/{id}/spins", token, {"bets": TEN_BETS}, "%b")
        for id, token in crowd
    ]
    order = random.Random(36).choices(templates, k=50_000)
    return (template % os.urandom(16).hex().encode() for template in itertools.cycle(order))
