"""Servers, their database and its disk, and the things that can be done to them."""

import os
import subprocess
import tempfile
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from unittest import mock

import psutil

from tests.faults.crowd import PATIENCE_SECONDS, REPLAYED, TABLES
from tests.faults.model import Breach
from tests.harness.postgres import Cluster
from tests.harness.relay import Relay
from tests.harness.server import Server, wait_for


class Premises:
    """SQLite under one server, or PostgreSQL under two replicas that reach it through a relay."""

    def __init__(self, database, megabytes):
        with ExitStack() as stack:
            self._disk = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="thirtysix-")))
            self._disk.chmod(0o755)
            self.can_fill_disk = stack.enter_context(_small_disk(self._disk, megabytes))
            self._cluster = None
            if database == "sqlite":
                self.store = self._disk / "data"
                locations = [self.store]
            else:
                with mock.patch("tempfile.tempdir", str(self._disk)):
                    self._cluster = stack.enter_context(Cluster(max_wal_size="64MB"))
                self.store = self._cluster.new_database()
                self._relay = stack.enter_context(Relay(self.store))
                locations = [self._relay.url] * 2
            self.servers = [
                stack.enter_context(closing(Server(location, TABLES, log_level="warning")))
                for location in locations
            ]
            for server in self.servers:
                server.launch()
            self.urls = [server.wait_until_up().url for server in self.servers]
            self.close = stack.pop_all().close

    def wait_until_ready(self):
        def ready():
            # PostgreSQL exits if it cannot recover on a full disk. This is its supervisor's part.
            if self._cluster and not (self._cluster.folder / "postmaster.pid").exists():
                self._cluster.start()
            return all(server.anyone.get("/readyz").is_success for server in self.servers)

        wait_for(ready, PATIENCE_SECONDS)

    def kill(self, crowd, dice):
        server = dice.choice(self.servers)
        server.kill()
        crowd.rush.clear()
        server.start()

    def crash_database(self, crowd, _dice):
        self._restart_database(crowd, "immediate")

    def restart_database(self, crowd, _dice):
        self._restart_database(crowd, "fast")

    def lose_commits(self, crowd, dice):
        """Until a client has retried a change that was made: a cut may hit the round clock."""
        cuts = dice.sample(["before", "after", "late"] * 2, 6)
        for _ in range(10):
            with suppress(TimeoutError):
                with crowd.until_more(REPLAYED, 1, seconds=3):
                    self._relay.cuts += cuts
                    wait_for(lambda: not self._relay.cuts)
                return
        raise Breach("commits were lost, but no retry found its change made")

    def fill_disk(self, crowd, _dice):
        ballast = self._disk / "ballast"
        # A database that is reusing its own files goes on for a while with no free space.
        with (
            crowd.until_more("503", 3),
            ballast.open("wb", buffering=0) as file,
            suppress(OSError),
        ):
            while True:
                file.write(bytes(1 << 20))
        ballast.unlink()

    def fail_writes(self, crowd, _dice):
        """No write to a file succeeds. This stands in for a full disk where none can be mounted."""
        if self._cluster:
            pid = (self._cluster.folder / "postmaster.pid").read_text().split()[0]
            writers = [child.pid for child in psutil.Process(int(pid)).children()]
        else:
            writers = [self.servers[0].process.pid]
        # PostgreSQL crashes, and comes back with new processes that have no such limit.
        with crowd.until_more("503", 1 if self._cluster else 12):
            self._limit_files(writers, 1)
        self._limit_files(writers, "unlimited")

    def _limit_files(self, pids, size):
        user = self._cluster and self._cluster.user
        for pid in pids:
            # As the process's own user: root in a container may lack the right. Some have ended.
            command = ["prlimit", f"--pid={pid}", f"--fsize={size}:"]
            subprocess.run(command, user=user, capture_output=True, check=False)

    def _restart_database(self, crowd, mode):
        self._cluster.stop(mode)
        crowd.rush.clear()
        self._cluster.start()


@contextmanager
def _small_disk(folder, megabytes):
    """True where a file system of this size could be mounted on the folder."""
    command = ["mount", "-t", "tmpfs", "-o", f"size={megabytes}m,mode=755", "tmpfs", folder]
    mounted = os.geteuid() == 0 and not subprocess.run(command, capture_output=True).returncode
    try:
        yield mounted
    finally:
        if mounted:
            subprocess.run(["umount", "--lazy", folder], check=True)
