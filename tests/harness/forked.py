"""Real processes that start quickly, as forks of one that has done the service's imports.

The imports take four fifths of a start, and the tests make hundreds of starts.
"""

import multiprocessing
import os
import runpy
import subprocess
import sys
from contextlib import chdir, suppress
from multiprocessing import forkserver
from pathlib import Path

_FORKS = None
# A process reads these only as it starts, so a fork would miss a change to them.
_READ_ONCE = ("PYTHONPATH", "LD_PRELOAD", "TZ")
_AT_FIRST = {name: os.environ.get(name) for name in _READ_ONCE}


def enable():
    """For the tests. A benchmark measures a process that started as a user's does."""
    global _FORKS
    if "forkserver" in multiprocessing.get_all_start_methods():
        _FORKS = multiprocessing.get_context("forkserver")
        _FORKS.set_forkserver_preload(["tests.harness.preloaded"])


def start(command, env, stdout, stderr):
    """As `Popen` does. The last two are the paths of files to append to."""
    as_at_first = all(env.get(name) == value for name, value in _AT_FIRST.items())
    if _FORKS and command[0] == sys.executable and as_at_first:
        return _Fork(command, env, stdout, stderr)
    return start_afresh(command, env, stdout, stderr)


def start_afresh(command, env, stdout, stderr):
    with stdout.open("a") as out, stderr.open("a") as errors:
        return subprocess.Popen(command, env=env, stdout=out, stderr=errors)


class _Fork:
    def __init__(self, command, *rest):
        self._command = command
        with chdir(Path(__file__).parents[2]):  # where it will find what to import
            forkserver.ensure_running()
        self._process = _FORKS.Process(target=_run, args=(command, *rest))
        self._process.start()
        self.pid = self._process.pid

    def poll(self):
        return self._process.exitcode

    returncode = property(poll)

    def wait(self, timeout):
        self._process.join(timeout)
        if self.returncode is None:
            raise subprocess.TimeoutExpired(self._command, timeout)
        return self.returncode

    def send_signal(self, number):
        if self.returncode is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)


def _run(command, env, stdout, stderr):
    os.environ.clear()
    os.environ.update(env)
    for number, path in enumerate([stdout, stderr], 1):
        with path.open("a") as file:
            os.dup2(file.fileno(), number)
    _, option, program, *arguments = map(str, command)
    sys.argv = [option, *arguments]
    if option == "-m":
        runpy.run_module(program, run_name="__main__")
    else:
        exec(program, {"__name__": "__main__"})
