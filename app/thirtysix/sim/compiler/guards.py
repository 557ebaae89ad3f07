"""Keeps a compiled strategy from doing anything that it would not do in CPython.

Machine integers overflow and Numba converts types without a word. Where the types show a
difference, the strategy is not compiled. Where only the values can, the compiled code faults.
"""

import math
import operator
from importlib import import_module
from typing import Any

from thirtysix.sim.compiler.backend import (
    CELL,
    NotCompilable,
    cgutils,
    fault_if,
    ir,
    llvm,
    types,
)
from thirtysix.sim.compiler.cells import Reference, Struct, check_fits
from thirtysix.sim.compiler.words import WORD
from thirtysix.sim.player import MOST_STEPS

_lowering: Any = import_module("numba.core.lowering")

# Up to here, integers are also exact as floats, and their sums cannot overflow.
LARGEST_INT = 2**53

_DOUBLE = llvm.DoubleType()
_SCALARS = (types.boolean, types.int64, types.float64, types.none, WORD)
_OTHER_TYPES = (
    Reference,
    types.BaseTuple,
    types.RangeType,
    types.IteratorType,
    types.Pair,
    types.Callable,
    types.Module,
    types.Omitted,
)
_PRODUCTS = (operator.mul, operator.imul)
_POWERS = (operator.pow, operator.ipow)
_LEFT_SHIFTS = (operator.lshift, operator.ilshift)
_SHIFTS = (*_LEFT_SHIFTS, operator.rshift, operator.irshift)
_TO_INT = (int, round, math.floor, math.ceil)


class GuardedLowering(_lowering.Lower):  # type: ignore[misc]
    def lower_inst(self, inst: Any) -> None:
        try:
            self._guard(inst)
            super().lower_inst(inst)
        except NotCompilable as refusal:
            raise refusal.at(inst.loc) from None

    def lower_assign(self, kind: Any, inst: Any) -> Any:
        value = super().lower_assign(kind, inst)
        is_new = not isinstance(inst.value, ir.Var | ir.Arg)
        if is_new and types.unliteral(kind) == types.int64:
            self._check_range(value, -LARGEST_INT, LARGEST_INT)
        elif kind == types.float64 and getattr(inst.value, "op", "") != "getattr" and is_new:
            # CPython raises where C returns NaN or infinity.
            self._check_size(value, math.inf)
        return value

    def lower_binop(self, kind: Any, expr: Any, op: Any) -> Any:
        signature = self.fndesc.calltypes[expr]
        is_int = signature.return_type == types.int64
        if op in _POWERS and not is_int:
            return self._float_power(expr, kind)
        if is_int and op in _PRODUCTS:
            factors = (self._cast(factor, types.int64) for factor in (expr.lhs, expr.rhs))
            product = self.builder.smul_with_overflow(*factors)
            fault_if(self.context, self.builder, self.builder.extract_value(product, 1))
        elif is_int and op in _POWERS:
            self._check_range(self._cast(expr.rhs, types.int64), 0, LARGEST_INT)
            self._check_size(self._float_power(expr, types.float64), 2 * LARGEST_INT)
        elif op in _SHIFTS:
            places = self._cast(expr.rhs, types.int64)
            self._check_range(places, 0, 53)
            if op in _LEFT_SHIFTS:
                most = self.builder.lshr(CELL(LARGEST_INT), places)
                self._check_range(self._cast(expr.lhs, types.int64), self.builder.neg(most), most)
        return super().lower_binop(kind, expr, op)

    def lower_call(self, kind: Any, expr: Any) -> Any:
        function = self.typeof(expr.func.name)
        called = getattr(function, "typing_key", None)
        if called is round and (len(expr.args) > 1 or expr.kws):
            raise NotCompilable("round() is given digits (a bet is rounded for you)")
        if called is sum and kind == types.float64:
            raise NotCompilable("sum() is given floats, which CPython adds in its own way")
        if called in _TO_INT and expr.args and self.typeof(expr.args[0].name) == types.float64:
            self._check_size(self._as_float(expr.args[0]), LARGEST_INT)
        return super().lower_call(kind, expr)

    def _guard(self, inst: Any) -> None:
        if isinstance(inst, ir.Assign):
            kind = types.unliteral(self.typeof(inst.target.name))
            if kind not in _SCALARS and not isinstance(kind, _OTHER_TYPES):
                raise NotCompilable(f"a value is of the type {kind}")
            if isinstance(inst.value, ir.Expr):
                self._guard_expression(inst.value)
        elif isinstance(inst, ir.SetAttr) and isinstance(self.typeof(inst.target.name), Struct):
            field = self.fndesc.calltypes[inst].args[1]
            check_fits(self.typeof(inst.value.name), field, f"the field {inst.attr}")
        elif isinstance(inst, ir.Jump | ir.Branch):
            self._count_step()

    def _guard_expression(self, expr: Any) -> None:
        if expr.op in ("null", "undef"):
            raise NotCompilable("a variable may be read before it is set")
        if expr.op not in ("unary", "binop"):
            return
        kinds = {types.unliteral(self.typeof(operand.name)) for operand in expr.list_vars()}
        if expr.fn is operator.invert and types.boolean in kinds:
            raise NotCompilable("~ is used on a bool")
        is_plain = types.none in kinds or kinds == {types.boolean}
        if expr.fn in (operator.is_, operator.is_not) and not is_plain:
            raise NotCompilable("`is` compares numbers or strings")

    def _count_step(self) -> None:
        """An endless loop must not hang the run. Without a loop, LLVM removes the count."""
        if not hasattr(self, "_steps"):
            self._steps = cgutils.alloca_once(self.builder, CELL)
        steps = self.builder.add(self.builder.load(self._steps), CELL(1))
        self.builder.store(steps, self._steps)
        self._check_range(steps, 0, MOST_STEPS)

    def _float_power(self, expr: Any, kind: Any) -> Any:
        """C's pow, as CPython uses. Numba would multiply, and round differently."""
        power = self.context.get_function(math.pow, types.float64(types.float64, types.float64))
        value = power(self.builder, (self._as_float(expr.lhs), self._as_float(expr.rhs)))
        return self.context.cast(self.builder, value, types.float64, kind)

    def _cast(self, variable: Any, kind: Any) -> Any:
        value = self.loadvar(variable.name)
        return self.context.cast(self.builder, value, self.typeof(variable.name), kind)

    def _as_float(self, variable: Any) -> Any:
        return self._cast(variable, types.float64)

    def _check_range(self, value: Any, least: Any, most: Any) -> None:
        least, most = (CELL(n) if isinstance(n, int) else n for n in (least, most))
        below = self.builder.icmp_signed("<", value, least)
        above = self.builder.icmp_signed(">", value, most)
        fault_if(self.context, self.builder, self.builder.or_(below, above))

    def _check_size(self, value: Any, bound: float) -> None:
        size = self.builder.call(self.module.declare_intrinsic("llvm.fabs", [_DOUBLE]), [value])
        too_large = self.builder.fcmp_unordered(">=", size, _DOUBLE(float(bound)))
        fault_if(self.context, self.builder, too_large)
