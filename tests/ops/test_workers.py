import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import psutil
import pytest

from tests.harness import wire
from tests.harness.play import Punter, bets
from tests.harness.relay import lock_waiters, locked
from tests.harness.server import Server, sql, thirtysix, wait_for

SPIN = {"bets": bets({"n:1": 10})}


def workers(server):
    children = psutil.Process(server.process.pid).children()
    return [child for child in children if "--multiprocessing-fork" in child.cmdline()]


def gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def only(server, worker, stack):
    """Until `stack` closes, this worker gets all new connections."""
    for other in workers(server):
        if other != worker:
            other.suspend()
            stack.callback(other.resume)
            wait_for(lambda other=other: other.status() == psutil.STATUS_STOPPED)


@pytest.fixture
def crew(cluster):
    with closing(Server(cluster.new_database(), workers=2)) as server:
        server.start()
        started = workers(server)
        assert len(started) == 2
        yield server
    wait_for(lambda: all(map(gone, started)))


def test_metrics_add_up_over_workers_and_a_dead_one_is_replaced(crew):
    punter, port = Punter(crew), crew.settings["port"]
    with ExitStack() as streams:
        for worker in workers(crew):
            with ExitStack() as stack:
                only(crew, worker, stack)
                for _ in range(3):
                    with wire.send(port, f"{punter.path}/spins", SPIN) as client:
                        assert wire.answer(client)[0] == 201
                stream = streams.enter_context(wire.send(port, "/v1/tables/french/events"))
                assert stream.recv(12) == b"HTTP/1.1 200"
        crew.op.headers["Connection"] = "close"
        assert wire.metric(crew, "event_listeners") == 2

        dead = workers(crew)[0]
        dead.suspend()
        time.sleep(1)  # so that it dies while its parent waits for it to answer a health check
        dead.kill()
        wait_for(lambda: gone(dead))
        wait_for(lambda: wire.metric(crew, "event_listeners") == 1, 15)
    assert wire.metric(crew, "entries_total", type="spin") == 6
    assert wire.metric(crew, "requests_total", operation="spin", status="201") == 6
    # Until the new worker runs: while it imports, it holds the port and heeds no stop.
    writers = "SELECT FROM pg_stat_activity WHERE application_name = 'thirtysix writer'"
    wait_for(lambda: len(sql(crew.store, f"{writers} AND datname = current_database()")) == 2, 120)
    assert len(workers(crew)) == 2

    with ThreadPoolExecutor(1) as pool, locked(crew.store):
        accepted = pool.submit(crew.op.post, f"{punter.path}/spins", json=SPIN)
        wait_for(lambda: lock_waiters(crew.store))
        crew.process.send_signal(signal.SIGTERM)
        # A proxy must be refused, and turn to another replica, rather than wait in the backlog.
        wait_for(lambda: wire.is_refused(port), 15)
    assert accepted.result().json()["fairness"]["nonce"] == 7
    assert crew.process.wait(60) == 0


def test_a_worker_that_cannot_start_fails_the_whole_replica(crew):
    sql(crew.store, "UPDATE alembic_version SET version_num = '9999'")
    workers(crew)[0].kill()
    assert crew.process.wait(60) == 1
    assert "newer release" in crew.log()


def test_workers_end_with_their_parent(crew):
    started = workers(crew)
    crew.kill()
    wait_for(lambda: all(map(gone, started)))
    assert wire.is_refused(crew.settings["port"])


def test_several_workers_need_postgres(tmp_path):
    refused = thirtysix("serve", "--workers", 2, "--data", tmp_path)
    assert refused.returncode == 2
    assert "--workers needs --database" in refused.stderr
