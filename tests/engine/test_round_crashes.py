"""kill -9 at each stage of one round, with a restart after each."""

import signal
import sys
from contextlib import suppress

import httpx

from tests.harness import server as harness
from tests.harness.play import Punter, ok, rig_rounds

TABLES = '[tables.t]\nzero_rule = "en-prison"\nbetting_seconds = 0\n'

# Serves as usual, two seats a step, and dies inside the transaction of a step's nth call.
DOOMED = """
import os, signal, sys
from thirtysix.cli import main
from thirtysix.engine.rounds import lifecycle

name, calls_left = sys.argv.pop(1), int(sys.argv.pop(1))
step = getattr(lifecycle, name)

async def fatal(*args, **named):
    global calls_left
    result = await step(*args, **named)
    calls_left -= 1
    if not calls_left:
        os.kill(os.getpid(), signal.SIGKILL)
    return result

lifecycle.STEP = 2
setattr(lifecycle, name, fatal)
main()
"""


def test_each_slip_is_paid_once_whatever_stage_the_crash_came_at(serve, store, monkeypatch):
    server = serve(store, TABLES)
    rig_rounds(server, "t", "0", "1")
    players = [Punter(server, 1000) for _ in range(5)]
    slips = [ok(player.slip("t", {"n:0": 10, "ev:red": 100}, key="k")) for player in players]
    server.kill()

    def crash_in(step, call, spin=False):
        with monkeypatch.context() as patch:
            patch.setattr(harness, "COMMAND", [sys.executable, "-c", DOOMED, step, str(call)])
            server.launch()
        if spin:
            server.wait_until_up()
            with suppress(httpx.TransportError):
                server.op.post("/v1/tables/t/rounds/2/spin")
        assert server.process.wait(60) == -signal.SIGKILL
        [(status,)] = harness.sql(store, "SELECT status FROM rounds WHERE number = 2")
        return status, len(harness.sql(store, "SELECT seq FROM entries WHERE type = 'round'"))

    assert crash_in("open_next", 1, spin=True) == ("open", 0)
    assert crash_in("clear_step", 1, spin=True) == ("closed", 0)
    assert crash_in("clear_step", 2) == ("closed", 2)
    assert crash_in("conclude", 1) == ("closed", 5)

    server.start()
    harness.wait_for(lambda: ok(server.anyone.get("/v1/tables/t/rounds/2"))["status"] == "settled")
    ok(server.op.post("/v1/tables/t/rounds/3/spin"))
    for player, slip in zip(players, slips, strict=True):
        assert [entry["change"] for entry in player.journal()[2:]] == [-110, 360, 100]
        assert ok(player.slip("t", {"n:0": 10, "ev:red": 100}, 2, key="k")) == slip
