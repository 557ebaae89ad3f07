"""The compiler passes. They are Numba's own, without those for arrays, closures and contexts."""

from importlib import import_module
from types import FunctionType
from typing import Any

from thirtysix.sim.compiler.backend import NotCompilable, ir, numba
from thirtysix.sim.compiler.guards import GuardedLowering
from thirtysix.sim.compiler.words import with_words

_compiler: Any = import_module("numba.core.compiler")
_errors: Any = import_module("numba.core.errors")
_machinery: Any = import_module("numba.core.compiler_machinery")
_untyped: Any = import_module("numba.core.untyped_passes")
_typed: Any = import_module("numba.core.typed_passes")


class _StringsToWords(_machinery.FunctionPass):  # type: ignore[misc]
    _name = "thirtysix_strings_to_words"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for block in state.func_ir.blocks.values():
            for assignment in block.find_insts(ir.Assign):
                if isinstance(assignment.value, ir.Const):
                    assignment.value.value = with_words(assignment.value.value)
        return True


class _GuardedLowering(_typed.NativeLowering):  # type: ignore[misc]
    _name = "thirtysix_guarded_lowering"
    lowering_class = GuardedLowering


_machinery.register_pass(mutates_CFG=False, analysis_only=False)(_StringsToWords)
_machinery.register_pass(mutates_CFG=True, analysis_only=False)(_GuardedLowering)


class _EnginePipeline(_compiler.CompilerBase):  # type: ignore[misc]
    lowering = _typed.NativeLowering

    def define_pipelines(self) -> list[Any]:
        passes = _machinery.PassManager("thirtysix")
        for step in (
            _untyped.TranslateByteCode,
            _untyped.FixupArgs,
            _untyped.IRProcessing,
            _StringsToWords,
            _untyped.GenericRewrites,
            _untyped.ReconstructSSA,
            _typed.NopythonTypeInference,
            _typed.PreLowerStripPhis,
            _typed.IRLegalization,
            _typed.AnnotateTypes,
            self.lowering,
            _typed.NoPythonBackend,
        ):
            passes.add_pass(step)
        passes.finalize()
        return [passes]

    def compile_extra(self, function: FunctionType) -> Any:
        try:
            return super().compile_extra(function)
        except NotCompilable as refusal:
            raise refusal.at(self.state.func_ir and self.state.func_ir.loc) from None
        except (_errors.NumbaError, _errors.UnsupportedBytecodeError) as error:
            # Numba's own message is pages long, and speaks of types that the user never wrote.
            place = getattr(error, "loc", None) or ir.Loc.from_function_id(self.state.func_id)
            raise NotCompilable("the compiler cannot follow this line").at(place) from error


class _StrategyPipeline(_EnginePipeline):
    lowering = _GuardedLowering


def dispatcher(function: FunctionType, guarded: bool, callable_from_python: bool = False) -> Any:
    """Compiles on first use, for the types that it is called with."""
    return numba.njit(
        function,
        pipeline_class=_StrategyPipeline if guarded else _EnginePipeline,
        nogil=True,
        no_cpython_wrapper=not callable_from_python,
        no_cfunc_wrapper=True,
        forceinline=not callable_from_python,
        _nrt=False,  # nothing is allocated, so nothing needs its references counted
    )
