"""A process that has lost a task that it cannot do without exits, and does not hang."""

import sys

import httpx
import pytest

from tests.harness import server as harness
from tests.harness.play import Punter, ok

# Serves as usual, but for a fault in the writer once a spin's commit is durable.
FAULTY = """
from thirtysix.cli import main
from thirtysix.engine import metrics

def fail(_):
    if metrics.ENTRIES._metrics.get(("spin", "european")):
        raise ZeroDivisionError

metrics.QUEUED.set = fail
main()
"""


def test_a_fault_in_the_writer_after_its_commit_ends_the_process(serve, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(harness, "COMMAND", [sys.executable, "-c", FAULTY])
        server = serve(tmp_path)
    punter = Punter(server)
    with pytest.raises(httpx.TransportError):
        punter.spin({"n:1": 10}, "k")
    assert server.process.wait(30) == 1
    assert '"task":"writer"' in server.log()
    server.start()
    again = punter.spin({"n:1": 10}, "k")
    assert (ok(again)["seq"], again.headers["Idempotent-Replayed"]) == (3, "true")
