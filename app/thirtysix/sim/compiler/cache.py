"""Compiled entry points, kept on disk under the fingerprint of all that went into them."""

import os
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any

from platformdirs import user_cache_path

from thirtysix.sim.compiler.backend import numba
from thirtysix.sim.compiler.freezer import Freezer, fingerprint
from thirtysix.sim.compiler.pipeline import dispatcher

_ENTRY_POINTS: dict[str, Any] = {}


def entry_point(function: FunctionType, signature: Any) -> Any:
    """Numba's compile result for `function`: from this process, from disk, or made now.

    The types' names hold the fingerprints of their fields and methods. Values are not compiled
    in, so a changed setting or rule needs no new code.
    """
    salt = ([str(kind) for kind in signature.args], _compiler_fingerprint())
    copy, mark = Freezer(guarded=False).copy(function, salt)
    if mark not in _ENTRY_POINTS:
        compiled = dispatcher(copy, guarded=False, callable_from_python=True)
        _keep_on_disk(compiled)
        compiled.compile(signature)
        [_ENTRY_POINTS[mark]] = compiled.overloads.values()
    return _ENTRY_POINTS[mark]


@cache
def _compiler_fingerprint() -> str:
    sources = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py*"))]
    return fingerprint(sources, numba.__version__, sys.version)


def _keep_on_disk(compiled: Any) -> None:
    """In the user's cache folder, since the package's own may be read-only."""
    usual = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = os.environ.get("NUMBA_CACHE_DIR") or str(user_cache_path("thirtysix"))
    try:
        with suppress(RuntimeError):  # no folder can be written, so every run compiles
            compiled.enable_caching()
            compiled._cache = _ForgivingCache(compiled._cache)
    finally:
        numba.config.CACHE_DIR = usual


class _ForgivingCache:
    """A damaged file or a full disk costs a compilation, and nothing more."""

    def __init__(self, disk: Any) -> None:
        self._disk = disk

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return self._disk.load_overload(signature, context)
        except Exception:  # unpickling damaged bytes can raise anything
            with suppress(OSError):
                self._disk.flush()
            return None

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(Exception):
            self._disk.save_overload(signature, result)
