"""The types of what an image holds, and how compiled code reads and writes one cell.

A number, a switch or a word is its cell. For an object, a list or a dict, the cell holds the
distance to its first cell, so an image works wherever it is copied.
"""

from typing import Any

from thirtysix.sim.compiler.backend import CELL, NotCompilable, extending, llvm, types
from thirtysix.sim.compiler.words import WORD

POINTER = CELL.as_pointer()

# What may be stored in each type of cell without changing its value.
_FITS = {
    types.boolean: (types.boolean,),
    types.int64: (types.boolean, types.int64),
    types.float64: (types.boolean, types.int64, types.float64),
    WORD: (WORD,),
}
_PYTHON_NAMES = {types.boolean: "bool", types.int64: "int", types.float64: "float", WORD: "str"}


class Reference(types.Type):  # type: ignore[misc]
    """Compiled code passes it as a pointer to its first cell."""


class Struct(Reference):
    """An object: one cell a field. Its name has the fingerprint of its fields and methods."""


class Row(Reference, types.IterableType):  # type: ignore[misc]
    """A list or tuple: its length, then its items.

    Only a strategy's rows can be indexed `from_end`. In a game's, a negative index is a fault.
    """

    def __init__(self, item: Any, writable: bool, from_end: bool) -> None:
        super().__init__(f"{'list' if writable else 'tuple'}[{item}, {from_end}]")
        self.from_end = from_end
        self.item = item
        self.writable = writable

    @property
    def iterator_type(self) -> "RowIterator":
        return RowIterator(f"iterator[{self}]", self.item)


class RowIterator(types.SimpleIteratorType):  # type: ignore[misc]
    pass


class Lookup(Reference):
    """A dict by word, as an open hash table: its mask, then a code and a value for each slot."""

    def __init__(self, item: Any) -> None:
        super().__init__(f"dict[{item}]")
        self.item = item


def cell_at(builder: Any, first: Any, index: Any) -> Any:
    return builder.gep(first, [CELL(index) if isinstance(index, int) else index], inbounds=True)


def load_constant(builder: Any, cell: Any) -> Any:
    """Distances and lengths never change. Told so, LLVM keeps them in registers."""
    value = builder.load(cell)
    value.set_metadata("invariant.load", builder.module.add_metadata([]))
    return value


def load(builder: Any, cell: Any, kind: Any, role: str) -> Any:
    if isinstance(kind, Reference):
        return cell_at(builder, cell, load_constant(builder, cell))
    value = _in_role(builder.load(cell), role)
    if kind == types.float64:
        return builder.bitcast(value, llvm.DoubleType())
    return builder.trunc(value, llvm.IntType(1)) if kind == types.boolean else value


def store(builder: Any, cell: Any, kind: Any, role: str, value: Any) -> None:
    if kind == types.float64:
        value = builder.bitcast(value, CELL)
    elif kind == types.boolean:
        value = builder.zext(value, CELL)
    _in_role(builder.store(value, cell), role)


def _in_role(access: Any, role: str) -> Any:
    """Cells in different roles, such as two fields, never overlap. LLVM calls this TBAA."""
    describe = access.module.add_metadata
    node = describe([role, describe(["thirtysix"]), CELL(0)])
    access.set_metadata("tbaa", describe([node, node, CELL(0)]))
    return access


def check_fits(given: Any, kind: Any, where: str) -> None:
    """Numba would convert silently, and so turn 2.5 into 2."""
    if kind not in _FITS:
        raise NotCompilable(f"{where} is replaced; only numbers and strings can be")
    if (given := types.unliteral(given)) not in _FITS[kind]:
        if (kind, given) == (types.int64, types.float64):
            raise NotCompilable(f"{where} is an int, but gets a float: give its first value a .0")
        name = _PYTHON_NAMES.get(given, given)
        raise NotCompilable(
            f"{where} is of type {_PYTHON_NAMES[kind]}, but gets a value of type {name}"
        )


for _reference in (Struct, Row, Lookup):
    extending.register_model(_reference)(
        lambda models, kind: extending.models.PrimitiveModel(models, kind, POINTER)
    )
