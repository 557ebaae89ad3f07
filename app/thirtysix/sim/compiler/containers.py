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


def _item_cell(context: Any, builder: Any, row: Any, index: Any) -> Any:
    length = load_constant(builder, row)
    place = cgutils.alloca_once_value(builder, index)
    # Unsigned, a negative index is too large as well, so the usual case takes one comparison.
    with builder.if_then(builder.icmp_unsigned(">=", index, length), likely=False):
        from_end = builder.add(index, length)
        fault_if(context, builder, builder.icmp_unsigned(">=", from_end, length))
        builder.store(from_end, place)
    return cell_at(builder, row, builder.add(builder.load(place), CELL(1)))


def _get_item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return load(builder, _item_cell(context, builder, *args), signature.return_type, _ITEM)


def _set_item(context: Any, builder: Any, signature: Any, args: Any) -> None:
    row, _, given = signature.args
    if not row.writable:
        raise NotCompilable("a tuple is changed")
    check_fits(given, row.item, "an item of a list")
    value = context.cast(builder, args[2], given, row.item)
    store(builder, _item_cell(context, builder, *args[:2]), row.item, _ITEM, value)


def _look_up(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    lookup, code = args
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
    return load(builder, cell_at(builder, code_cell, 1), signature.return_type, _ITEM)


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


extending.type_callable(len)(lambda _: lambda row: types.int64 if isinstance(row, Row) else None)
extending.lower_builtin(len, Row)(lambda _, builder, __, args: load_constant(builder, args[0]))

extending.type_callable(operator.getitem)(lambda _: _item_type)
extending.lower_builtin(operator.getitem, Row, types.Integer)(_get_item)
extending.lower_builtin(operator.getitem, Lookup, WordType)(_look_up)

extending.type_callable(operator.setitem)(
    lambda _: lambda row, index, value: types.none if _item_type(row, index) else None
)
extending.lower_builtin(operator.setitem, Row, types.Integer, types.Any)(_set_item)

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
