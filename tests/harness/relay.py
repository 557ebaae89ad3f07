"""Getting in the way of a test's PostgreSQL: a relay that loses connections, and held locks."""

import asyncio
import re
import signal
import socket
import threading
import time
from contextlib import contextmanager, suppress

import asyncpg

from tests.harness.postgres import run_sql

_COMMIT = re.compile(rb"COMMIT(?!TED)")


class Relay:
    """`cuts` lists what becomes of the next COMMITs. In each case the client gets no answer.

    "before": the server never gets it. "after": the server has committed. "late": the server gets
    it half a second after the client was cut off, by when the client may be retrying.
    Only a transaction that has sent the bytes `cut_only` counts. New connections go to `port`,
    which a failover changes.
    """

    def __init__(self, url):
        self.port = int(re.search(r"127\.0\.0\.1:(\d+)", url)[1])
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = url.replace(f":{self.port}", f":{self._listener.getsockname()[1]}")
        self.cuts, self.cut_only = [], b""
        self._swallowing = False
        self._links = set()
        self._threads = []
        self._spawn(self._accept)

    def freeze(self):
        """The open connections go silent for good, as when a host vanishes. New ones work."""
        for link in list(self._links):
            link.frozen = True

    @contextmanager
    def black_hole(self):
        """New connections are silent too. Afterwards both ends find all of these closed."""
        self._swallowing = True
        self.freeze()
        try:
            yield
        finally:
            self._swallowing = False
            for link in list(self._links):
                if link.frozen:
                    _hang_up(link.client, link.server)

    def _spawn(self, target, *args):
        self._threads.append(threading.Thread(target=target, args=args, daemon=True))
        self._threads[-1].start()

    def _accept(self):
        with suppress(OSError):
            while True:
                self._spawn(self._serve, self._listener.accept()[0])

    def _serve(self, client):
        with client, suppress(OSError), socket.create_connection(("127.0.0.1", self.port)) as to:
            link = _Link(client, to)
            self._links.add(link)
            link.frozen = self._swallowing
            answers = threading.Thread(target=link.answer, daemon=True)
            answers.start()
            link.ask(self)
            answers.join()
            self._links.discard(link)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        _hang_up(self._listener)
        self._threads[0].join()
        for link in list(self._links):
            _hang_up(link.client, link.server)
        for thread in self._threads:
            thread.join()
        self._listener.close()


class _Link:
    def __init__(self, client, server):
        self.client, self.server = client, server
        self.frozen = self._cut_at_answer = False
        for end in (client, server):
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def ask(self, relay):
        marked = False
        with suppress(OSError):
            while data := self.client.recv(1 << 16):
                cut = None
                marked = relay.cut_only in data or (marked and b"BEGIN" not in data)
                if marked and relay.cuts and _COMMIT.search(data):
                    with suppress(IndexError):
                        cut = relay.cuts.pop(0)
                if cut == "before":
                    break
                if cut == "late":
                    _hang_up(self.client)
                    time.sleep(0.5)
                self._cut_at_answer = cut is not None
                if not self.frozen:
                    self.server.sendall(data)
                if cut:
                    return
        if not self.frozen:
            _hang_up(self.client, self.server)

    def answer(self):
        with suppress(OSError):
            while (data := self.server.recv(1 << 16)) and not self._cut_at_answer:
                if not self.frozen:
                    self.client.sendall(data)
        if not self.frozen:
            _hang_up(self.client, self.server)


def _hang_up(*ends):
    for end in ends:
        with suppress(OSError):
            end.shutdown(socket.SHUT_RDWR)


@contextmanager
def locked(url, player=None):
    """Hold a player's row. With none, hold the journal: a writer stops there, with its locks."""
    with asyncio.Runner() as runner:
        connection = runner.run(asyncpg.connect(url))
        try:
            row = f"SELECT FROM players WHERE id = '{player}' FOR UPDATE"
            runner.run(
                connection.execute(f"BEGIN; {row if player else 'LOCK entries IN SHARE MODE'}")
            )
            yield
        finally:
            runner.run(connection.close())


def lock_waiters(url):
    query = "SELECT FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND datname = $1"
    return len(run_sql(url, query, url.rpartition("/")[2]))


@contextmanager
def frozen(server):
    server.process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        server.process.send_signal(signal.SIGCONT)


def stalled_writer(url, holding="true"):
    """The backend that has waited a while for its replica, with a lock that is `holding`."""
    query = f"""
        SELECT pid FROM pg_stat_activity JOIN pg_locks USING (pid)
        WHERE datname = current_database() AND application_name = 'thirtysix writer'
            AND wait_event_type = 'Client' AND locktype = 'advisory' AND granted AND {holding}
            AND state_change < clock_timestamp() - interval '0.1 s'
    """
    time.sleep(0.15)
    return next((pid for (pid,) in run_sql(url, query)), None)
