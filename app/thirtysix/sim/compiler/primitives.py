"""The few functions that compiled code does not run as they are written."""

from collections.abc import Callable
from typing import Any

from thirtysix.sim.bits import bit_count, lowest_bit
from thirtysix.sim.compiler.backend import cgutils, extending, fault_if, templates, types
from thirtysix.sim.compiler.cells import cell_at, load
from thirtysix.sim.events import check_number, note, refuse, refuse_stake, when_heard
from thirtysix.sim.stream import wrap


def call_strategy(address: int, image: list[int], hook: int, table: object) -> None:
    """Call the compiled function at `address`, on the strategy that `image` holds."""
    raise RuntimeError("only compiled code can call a compiled strategy")


def _call_strategy(context: Any, builder: Any, signature: Any, args: Any) -> None:
    address, image, hook, table = args
    # All references are the same pointer to LLVM, so the image's type can stand for the strategy's.
    kinds = (signature.args[1], types.int64, signature.args[3])
    function_type = context.call_conv.get_function_type(types.none, kinds)
    function = builder.inttoptr(address, function_type.as_pointer())
    strategy = load(builder, cell_at(builder, image, 1), kinds[0], "root")
    status, _ = context.call_conv.call_function(
        builder, function, types.none, kinds, (strategy, hook, table)
    )
    fault_if(context, builder, status.is_error)


def _stop(context: Any, builder: Any, *_: Any) -> None:
    fault_if(context, builder, cgutils.true_bit)


def _define(function: Callable[..., object], returns: Any, lower: Callable[..., Any]) -> object:
    class Typing(templates.AbstractTemplate):  # type: ignore[misc]
        def generic(self, args: Any, kws: Any) -> Any:
            return returns(*map(types.unliteral, args))

    templates.infer_global(function)(Typing)
    extending.lower_builtin(function, types.VarArg(types.Any))(lower)
    return function


PRIMITIVES = (
    _define(note, types.none, lambda *_: None),
    _define(when_heard, types.boolean, lambda *_: cgutils.false_bit),
    _define(check_number, types.none, lambda *_: None),
    _define(refuse, types.none, _stop),
    _define(refuse_stake, types.none, _stop),
    _define(wrap, types.int64, lambda context, builder, signature, args: args[0]),
    _define(
        lowest_bit, types.int64, lambda _, builder, __, args: builder.cttz(*args, cgutils.false_bit)
    ),
    _define(bit_count, types.int64, lambda _, builder, __, args: builder.ctpop(*args)),
    _define(call_strategy, types.none, _call_strategy),
)
