"""Copying an object, and all that it refers to, into an array of cells."""

import struct
from abc import ABCMeta
from collections.abc import Callable, Mapping
from functools import cache
from types import FunctionType
from typing import Any, NamedTuple

from thirtysix.sim import settings
from thirtysix.sim.compiler import containers  # noqa: F401 - teaches Numba lists and dicts
from thirtysix.sim.compiler.backend import NotCompilable, types
from thirtysix.sim.compiler.cells import Lookup, Row, Struct
from thirtysix.sim.compiler.freezer import Freezer, fingerprint
from thirtysix.sim.compiler.guards import LARGEST_INT
from thirtysix.sim.compiler.structs import SHAPES, Shape
from thirtysix.sim.compiler.words import NO_WORD, WORD, Word

_NUMBERS = {bool: types.boolean, int: types.int64, float: types.float64}
_HEAD = 512  # cells


class Packed(NamedTuple):
    kind: Any
    cell: int  # the value itself or, for a reference, where it starts


class Image:
    """The first cell refers to the root object. A guarded image is for a user's strategy.

    A game's objects come first, in a head of fixed size, unless they are in a list or a dict. So
    the distances between them depend on no rule or plan, and are compiled in.

    `stand_ins` are methods for the root's class to have, where it has none by those names.
    """

    def __init__(
        self, root: object, guarded: bool, stand_ins: Mapping[str, object] | None = None
    ) -> None:
        self._stand_ins = {type(root): stand_ins or {}}
        self.freezer = Freezer(guarded)
        self.cells = [0] * (1 if guarded else _HEAD)
        self._head_used = 1
        self._is_in_head = not guarded
        self._largest_int = LARGEST_INT if guarded else 2**63
        self._packed: dict[int, Packed | None] = {}
        self._members: Callable[[type], tuple[Shape, str]] = cache(self._read_members)
        self.kind, self.cells[0] = self._pack(root)

    def start_of(self, part: object) -> int:
        """The first cell of an object that was packed. For a list, that holds its length."""
        return self._pack(part).cell

    def kind_of(self, part: object) -> Any:
        return self._pack(part).kind

    def cell_of(self, part: object, field: str) -> int:
        kind, start = self._pack(part)
        return start + list(SHAPES[kind].fields).index(field)

    def _pack(self, value: Any) -> Packed:
        if type(value) is float:
            return Packed(types.float64, struct.unpack("q", struct.pack("d", value))[0])
        if type(value) in _NUMBERS:
            if not -self._largest_int <= value < self._largest_int:
                raise NotCompilable("holds too large an integer")
            return Packed(_NUMBERS[type(value)], int(value))
        if type(value) is str:
            self.freezer.words.add(value)
            return Packed(WORD, Word(value).code)
        if id(value) not in self._packed:
            self._packed[id(value)] = None
            try:
                self._packed[id(value)] = self._pack_reference(value)
            except NotCompilable:
                del self._packed[id(value)]
                raise
        if (packed := self._packed[id(value)]) is None:
            raise NotCompilable("refers to itself")
        return packed

    def _pack_reference(self, value: Any) -> Packed:
        if type(value) in (list, tuple):
            if {*map(type, value)} == {int} and max(map(abs, value)) < self._largest_int:
                # Most of a game is lists of prices, which need no work for each item.
                start = len(self.cells)
                self.cells += [len(value), *value]
                return Packed(self._row(types.int64, value), start)
            kind, items = self._pack_alike(list(value))
            length = Packed(types.int64, len(items))
            return self._append(self._row(kind, value), [length, *items])
        # The engine's dicts have classes of their own only to explain a missing key.
        if type(value) is dict or (isinstance(value, dict) and not self.freezer.guarded):
            return self._pack_dict(value)
        owner: Any = type(value)
        if owner.__new__ is object.__new__ and type(owner) in (type, ABCMeta):
            return self._pack_object(value)
        raise NotCompilable("is None" if value is None else f"is a {owner.__name__}")

    def _row(self, item: Any, value: object) -> Row:
        return Row(item, writable=type(value) is list, from_end=self.freezer.guarded)

    def _pack_alike(self, values: list[Any]) -> tuple[Any, list[Packed]]:
        was_in_head, self._is_in_head = self._is_in_head, False
        try:
            return self._pack_items(values)
        finally:
            self._is_in_head = was_in_head

    def _pack_items(self, values: list[Any]) -> tuple[Any, list[Packed]]:
        if not values:
            raise NotCompilable("starts empty, and compiled lists and dicts keep their size")
        if set(map(type, values)) == {int, float}:
            values = list(map(float, values))
        if all(value is values[0] for value in values):  # as in the long lists for results
            first = self._pack(values[0])
            return first.kind, [first] * len(values)
        items = list(map(self._pack, values))
        if any(item.kind is not items[0].kind for item in items):
            raise NotCompilable("holds values of several types")
        return items[0].kind, items

    def _pack_dict(self, value: dict[Any, Any]) -> Packed:
        if any(type(key) is not str for key in value):
            raise NotCompilable("has keys that are not strings")
        kind, items = self._pack_alike(list(value.values()))
        mask = (1 << (4 * len(value)).bit_length()) - 1
        empty = Packed(WORD, NO_WORD)
        slots = [(empty, empty)] * (mask + 1)
        for key, item in zip(map(self._pack, value), items, strict=True):
            slot = key.cell & mask
            while slots[slot][0] != empty:
                slot = (slot + 1) & mask
            slots[slot] = (key, item)
        cells = [Packed(types.int64, mask), *(cell for pair in slots for cell in pair)]
        return self._append(Lookup(kind), cells)

    def _pack_object(self, value: Any) -> Packed:
        members, members_mark = self._members(type(value))
        left_out = dict(members.left_out)
        fields = {}
        for name, field in settings.fields(value).items():
            try:
                fields[name] = self._pack(field)
            except NotCompilable as refusal:
                left_out[name] = f"the field {name} {refusal}"
        kinds = {name: packed.kind for name, packed in fields.items()}
        in_head = self._is_in_head and self._head_used + len(fields) <= _HEAD
        start = self._head_used if in_head else len(self.cells)
        self._head_used += len(fields) * in_head
        distances = {
            name: cell - start
            for name, (held, cell) in fields.items()
            if in_head and type(held) is Struct and cell < _HEAD
        }
        mark = fingerprint([(n, kind.name) for n, kind in kinds.items()], distances, members_mark)
        kind = Struct(f"Struct_{mark}")
        SHAPES[kind] = Shape(kinds, members.methods, members.properties, left_out, distances)
        return self._write(kind, list(fields.values()), start)

    def _read_members(self, owner: type) -> tuple[Shape, str]:
        """The class's methods and properties, and their fingerprint."""
        members = dict(self._stand_ins.get(owner, {}))
        for base in reversed(owner.__mro__[:-1]):
            members |= vars(base)
        if members.keys() & {"__getattribute__", "__getattr__"}:
            raise NotCompilable("computes its own attributes")
        shape, marks = Shape(), {}
        for name, member in members.items():
            function = member.fget if isinstance(member, property) else member
            if isinstance(function, FunctionType) and not name.startswith("__"):
                group = shape.methods if function is member else shape.properties
                try:
                    group[name], mark = self.freezer.function(function)
                    marks[name] = (mark, function is member)
                except NotCompilable as refusal:
                    shape.left_out[name] = str(refusal)
        return shape, fingerprint(marks)

    def _append(self, kind: Any, contents: list[Packed]) -> Packed:
        return self._write(kind, contents, len(self.cells))

    def _write(self, kind: Any, contents: list[Packed], start: int) -> Packed:
        self.cells[start : start + len(contents)] = [
            cell - place if type(held) in (Struct, Row, Lookup) else cell
            for place, (held, cell) in enumerate(contents, start)
        ]
        return Packed(kind, start)
