"""Copies of functions that depend on nothing outside themselves, each with a fingerprint.

Numba builds the values of globals into the code that it compiles, but its cache does not notice
when they change. A fingerprint covers a function's bytecode, and every value and function that it
can reach. It is also part of the compiled name, so two versions of a function never meet.
"""

import builtins
import math
from collections.abc import Iterator
from hashlib import blake2b
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

from thirtysix.sim.compiler.backend import NotCompilable, extending
from thirtysix.sim.compiler.pipeline import dispatcher
from thirtysix.sim.compiler.primitives import PRIMITIVES
from thirtysix.sim.compiler.words import Word

# Numba computes these as CPython does, once the guards have had their say.
_BUILT_IN = (
    *(abs, bool, divmod, enumerate, float, int, len, max, min, range, round, sum, zip),
    *(math.ceil, math.exp, math.fabs, math.floor, math.log, math.log2, math.log10, math.sqrt),
    *(AssertionError, Exception, RuntimeError, ValueError),
    *PRIMITIVES,
)
# By fingerprint, so that a method which many strategies call is compiled once in a process.
_DISPATCHERS: dict[str, Any] = {}


class Frozen(NamedTuple):
    value: Any
    fingerprint: str


class _Unusable(NamedTuple):
    """Stands for a global that cannot be frozen, and fails only if compiled code reads it."""

    reason: str


def _refuse(unusable: _Unusable, context: object) -> None:
    raise NotCompilable(unusable.reason)


extending.typeof_impl.register(_Unusable)(_refuse)


def fingerprint(*parts: object) -> str:
    return blake2b(ascii(parts).encode(), digest_size=12).hexdigest()


class Freezer:
    """A guarded freezer is for users' code. `words` gathers every string that it meets."""

    def __init__(self, guarded: bool) -> None:
        self.guarded = guarded
        self.words: set[str] = set()
        self._done: dict[FunctionType, Frozen] = {}
        self._in_progress: set[FunctionType] = set()

    def function(self, function: FunctionType) -> Frozen:
        """The function as a Numba dispatcher."""
        if function not in self._done:
            if function in self._in_progress:
                raise NotCompilable(f"{function.__name__} calls itself")
            self._in_progress.add(function)
            try:
                copy, mark = self.copy(function)
            finally:
                self._in_progress.remove(function)
            if mark not in _DISPATCHERS:
                _DISPATCHERS[mark] = dispatcher(copy, self.guarded)
            self._done[function] = Frozen(_DISPATCHERS[mark], mark)
        return self._done[function]

    def copy(self, function: FunctionType, salt: object = None) -> Frozen:
        """The function as plain Python, with frozen globals."""
        code = function.__code__
        if code.co_exceptiontable or any(isinstance(c, CodeType) for c in code.co_consts):
            inner = "a try, a with, a comprehension or an inner function"
            raise NotCompilable(f"{function.__name__} has {inner}")
        if function.__kwdefaults__ or "__class__" in code.co_freevars:
            raise NotCompilable(f"{function.__name__} uses super() or a keyword-only default")
        self.words.update(_strings_in(code.co_consts))
        scope = vars(builtins) | function.__globals__
        names = self._names(scope, code.co_names, code)
        cells = [
            self._value(c.cell_contents, "a closure", code) for c in function.__closure__ or ()
        ]
        defaults = self._value(function.__defaults__ or (), "a default", code)
        mark = fingerprint(
            (code.co_code, code.co_consts, code.co_names, code.co_varnames, code.co_argcount),
            (code.co_flags, code.co_filename, code.co_firstlineno, code.co_linetable),
            [frozen.fingerprint for frozen in (names, defaults, *cells)],
            (self.guarded, salt),
        )
        copy = FunctionType(
            code,
            names.value | {"__name__": __name__},  # the cache imports a function's module
            argdefs=defaults.value,
            closure=tuple(CellType(cell.value) for cell in cells),
        )
        copy.__qualname__ = f"{code.co_name}_{mark}"
        return Frozen(copy, mark)

    def _names(self, scope: dict[str, Any], names: tuple[str, ...], code: CodeType) -> Frozen:
        """Bytecode lists globals and attributes together, so some of these are never read."""
        found = {name: self._value(scope[name], name, code) for name in names if name in scope}
        return Frozen(
            {name: frozen.value for name, frozen in found.items()},
            fingerprint({name: frozen.fingerprint for name, frozen in found.items()}),
        )

    def _value(self, value: object, name: str, code: CodeType) -> Frozen:
        try:
            return self._freeze(value, name, code)
        except NotCompilable as refusal:
            return Frozen(_Unusable(str(refusal)), str(refusal))

    def _freeze(self, value: Any, name: str, code: CodeType) -> Frozen:
        if value is None or type(value) in (bool, int, float):
            return Frozen(value, repr(value))
        if type(value) is str:
            self.words.add(value)
            return Frozen(Word(value), repr(value))
        if type(value) is tuple:
            items = [self._freeze(item, name, code) for item in value]
            return Frozen(
                tuple(i.value for i in items), fingerprint(*(i.fingerprint for i in items))
            )
        if any(value is known for known in _BUILT_IN):
            return Frozen(value, f"{value.__module__}.{value.__name__}")
        if isinstance(value, FunctionType):
            return self.function(value)
        if isinstance(value, ModuleType):
            inner = {n: v for n, v in vars(value).items() if not isinstance(v, ModuleType)}
            attributes = self._names(inner, code.co_names, code)
            module = ModuleType(value.__name__)
            vars(module).update(attributes.value)
            return Frozen(module, attributes.fingerprint)
        raise NotCompilable(f"{name} is not a number, a string, a tuple or a plain function")


def _strings_in(constants: tuple[object, ...]) -> Iterator[str]:
    for constant in constants:
        if isinstance(constant, str):
            yield constant
        elif isinstance(constant, tuple):
            yield from _strings_in(constant)
