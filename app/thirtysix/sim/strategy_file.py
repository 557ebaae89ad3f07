"""Finding a strategy's class in a user's file."""

import linecache
import sys
from hashlib import blake2b
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType

import webencodings

from thirtysix.sim.errors import StrategyError, choose_from, describe


def class_in_file(file: str, name: str) -> type:
    module = _run(Path(file).expanduser())
    found = vars(module).get(name)
    if isinstance(found, type):
        return found
    classes = [
        key
        for key, value in vars(module).items()
        if isinstance(value, type) and value.__module__ == module.__name__
    ]
    missing = f"{file} has no class {name!r}" if name else f"name a class, as in {file}:Class"
    raise StrategyError(missing + choose_from(name, classes))


def _run(path: Path) -> ModuleType:
    """From the source every time: a cached .pyc can miss an edit made within the same second."""
    name = f"thirtysix_strategy_{blake2b(bytes(path.absolute())).hexdigest()[:12]}"
    # From Python 3.15, a traceback through a module that has no loader gives a warning.
    module = module_from_spec(ModuleSpec(name, SourceFileLoader(name, str(path))))
    module.__file__ = str(path)
    source = _read(path)
    sys.modules[module.__name__] = module  # dataclasses and annotations look their module up
    linecache.checkcache(str(path))
    # As for a script, the modules beside it can be imported; but they hide no installed one.
    folder = str(path.absolute().parent)
    sys.path.append(folder)
    try:
        exec(compile(source, str(path), "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        raise StrategyError(f"{path} does not load: {describe(error)}") from error
    finally:
        sys.path.remove(folder)
    return module


def _read(path: Path) -> bytes:
    """Windows PowerShell writes UTF-16, which Python cannot compile.

    Bytes that are not UTF-8 pass through, so that Python can heed a `coding` line.
    """
    try:
        text: str = webencodings.decode(path.read_bytes(), "utf-8", "surrogateescape")[0]
        return text.encode(errors="surrogateescape")
    except OSError as error:
        raise StrategyError(f"cannot read {path}: {error.strerror}") from error
    except UnicodeError as error:
        raise StrategyError(f"cannot read {path}: {error}") from error
