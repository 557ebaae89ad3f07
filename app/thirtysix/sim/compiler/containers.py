"""Lists and dicts in compiled code. They keep their size, and every index is checked."""

import operator
from typing import Any

from thirtysix.sim.compiler.backend import (
    CELL,
    NotCompilable,
    cgutils,
    extending,
    fault_if,
    imputils,
    types,
)
from thirtysix.sim.compiler.cells import (
    Lookup,
    Row,
    RowIterator,
    cell_at,
    check_fits,
    load,
    load_constant,
    store,
)
from thirtysix.sim.compiler.words import NO_WORD, WORD, WordType

_ITEM = "item"


def _item_type(container: Any, index: Any) -> Any:
    if isinstance(container, Row) and isinstance(index, types.Integer):
        return container.item
    return container.item if isinstance(container, Lookup) and index == WORD else None


def _plain_row_cell(context: Any, builder: Any, row: Any, index: Any) -> Any:
    fault_if(context, builder, builder.icmp_unsigned(">=", index, load_constant(builder, row)))
    return cell_at(builder, row, builder.add(index, CELL(1)))


def _row_cell(context: Any, builder: Any, row: Any, index: Any) -> Any:
    length = load_constant(builder, row)
    place = cgutils.alloca_once_value(builder, index)
    # Unsigned, a negative index is too large as well, so the usual case takes one comparison.
    with builder.if_then(builder.icmp_unsigned(">=", index, length), likely=False):
        from_end = builder.add(index, length)
        fault_if(context, builder, builder.icmp_unsigned(">=", from_end, length))
        builder.store(from_end, place)
    return cell_at(builder, row, builder.add(builder.load(place), CELL(1)))


def _lookup_cell(context: Any, builder: Any, lookup: Any, code: Any, /) -> Any:
    mask = load_constant(builder, lookup)
    before = builder.block
    probe, miss, found = (builder.append_basic_block(n) for n in ("probe", "miss", "found"))
    builder.branch(probe)

    builder.position_at_end(probe)
    attempt = builder.phi(CELL)
    attempt.add_incoming(code, before)
    slot = builder.and_(attempt, mask)
    code_cell = cell_at(builder, lookup, builder.add(builder.add(slot, slot), CELL(1)))
    held = load_constant(builder, code_cell)
    builder.cbranch(builder.icmp_signed("==", held, code), found, miss)

    builder.position_at_end(miss)
    fault_if(context, builder, builder.icmp_signed("==", held, CELL(NO_WORD)))
    attempt.add_incoming(builder.add(attempt, CELL(1)), builder.block)
    builder.branch(probe)

    builder.position_at_end(found)
    return cell_at(builder, code_cell, 1)


def _item_cell(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    container, find = signature.args[0], _lookup_cell
    if isinstance(container, Row):
        find = _row_cell if container.from_end else _plain_row_cell
    return find(context, builder, *args[:2])


def _get_item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    cell = _item_cell(context, builder, signature, args)
    return load(builder, cell, signature.return_type, _ITEM)


def _set_item(context: Any, builder: Any, signature: Any, args: Any) -> None:
    container, _, given = signature.args
    if isinstance(container, Row) and not container.writable:
        raise NotCompilable("a tuple is changed")
    check_fits(given, container.item, "an item")
    value = context.cast(builder, args[2], given, container.item)
    store(builder, _item_cell(context, builder, signature, args), container.item, _ITEM, value)


def _iterate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    iterator = context.make_helper(builder, signature.return_type)
    iterator.row = args[0]
    iterator.taken = cgutils.alloca_once_value(builder, CELL(0))
    return iterator._getvalue()


def _next(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    iterator = context.make_helper(builder, signature.args[0], args[0])
    taken = builder.add(builder.load(iterator.taken), CELL(1))
    is_valid = builder.icmp_signed("<=", taken, load_constant(builder, iterator.row))
    result.set_valid(is_valid)
    with builder.if_then(is_valid):
        builder.store(taken, iterator.taken)
        cell = cell_at(builder, iterator.row, taken)
        result.yield_(load(builder, cell, signature.args[0].yield_type, _ITEM))


def _sum(row: Any) -> Any:
    def add_up(row: Any) -> Any:
        total = 0
        for item in row:
            total += item
        return total

    return add_up if isinstance(row, Row) else None


def _contains(row: Any, wanted: Any) -> Any:
    def search(row: Any, wanted: Any) -> Any:
        found = False
        for item in row:
            found |= item == wanted
        return found

    return search if isinstance(row, Row) else None


extending.type_callable(len)(lambda _: lambda row: types.int64 if isinstance(row, Row) else None)
extending.lower_builtin(len, Row)(lambda _, builder, __, args: load_constant(builder, args[0]))
extending.overload(sum)(_sum)
extending.overload(operator.contains)(_contains)

extending.type_callable(operator.getitem)(lambda _: _item_type)
extending.type_callable(operator.setitem)(
    lambda _: lambda container, index, value: _item_type(container, index) and types.none
)
for _types in ((Row, types.Integer), (Lookup, WordType)):
    extending.lower_builtin(operator.getitem, *_types)(_get_item)
    extending.lower_builtin(operator.setitem, *_types, types.Any)(_set_item)

extending.register_model(RowIterator)(
    lambda models, kind: extending.models.StructModel(
        models,
        kind,
        [("row", types.CPointer(types.int64)), ("taken", types.EphemeralPointer(types.int64))],
    )
)
extending.lower_builtin("getiter", Row)(_iterate)
extending.lower_builtin("iternext", RowIterator)(
    imputils.iternext_impl(imputils.RefType.UNTRACKED)(_next)
)
