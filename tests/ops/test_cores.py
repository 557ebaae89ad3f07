import os
import subprocess
import sys
from itertools import count, islice

import psutil
import pytest

from tests.harness.server import wait_for
from thirtysix.ops import cores
from thirtysix.ops.cores import Cores
from thirtysix.ops.failure import Failure


def test_results_come_in_order_and_few_jobs_are_read_ahead():
    jobs = count()
    with Cores(2) as two:
        assert list(islice(two.map(str, jobs), 100)) == [str(n) for n in range(100)]
    assert next(jobs) < 110


def test_a_lost_worker_is_not_a_failed_check(monkeypatch):
    monkeypatch.setattr(cores, "_JOBS_BEFORE_SPREADING", 0)
    with pytest.raises(Failure, match="no verdict"), Cores(2) as two:
        list(two.map(os._exit, [1]))


def _has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_workers_end_when_their_parent_is_killed():
    code = (
        "from thirtysix.ops.cores import Cores; two = Cores(2);"
        "print(len(list(two.map(str, range(40)))), flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with psutil.Popen([sys.executable, "-c", code], **pipes) as parent:
        assert parent.stdout.readline().strip() == b"40"
        workers = parent.children()
        parent.kill()
    assert workers
    wait_for(lambda: all(map(_has_ended, workers)))
