"""Objects in compiled code: their fields, properties and methods."""

from dataclasses import dataclass, field
from typing import Any

from thirtysix.sim.compiler.backend import NotCompilable, extending, templates, types
from thirtysix.sim.compiler.cells import POINTER, Struct, cell_at, load, store


@dataclass
class Shape:
    """What a Struct has. It is kept apart from the type, which Numba writes into its cache."""

    fields: dict[str, Any] = field(default_factory=dict)  # their types, in the order of the cells
    methods: dict[str, Any] = field(default_factory=dict)  # Numba dispatchers
    properties: dict[str, Any] = field(default_factory=dict)
    # A field or method that cannot be compiled matters only if compiled code uses it.
    left_out: dict[str, str] = field(default_factory=dict)
    # How many cells away the object in a field starts, where that is the same in every image.
    distances: dict[str, int] = field(default_factory=dict)

    def cell(self, builder: Any, struct: Any, name: str) -> Any:
        return cell_at(builder, struct, list(self.fields).index(name))


SHAPES: dict[Struct, Shape] = {}


class Method(types.BoundFunction):  # type: ignore[misc]
    """A method of a Struct. To call it is to call its function, with the struct first."""

    def __init__(self, struct: Struct, name: str) -> None:
        types.Opaque.__init__(self, f"{struct}.{name}")
        self.this = struct
        self.typing_key = name

    @property
    def key(self) -> str:
        return str(self.name)

    @property
    def function(self) -> Any:
        return types.Dispatcher(SHAPES[self.this].methods[self.typing_key])

    def get_call_type(self, context: Any, args: Any, kws: Any) -> Any:
        # Without unliteral, Numba would compile the method again for each constant argument.
        args = (self.this, *map(types.unliteral, args))
        kws = {name: types.unliteral(kind) for name, kind in dict(kws).items()}
        signature = self.function.get_call_type(context, args, kws)
        return signature and signature.as_method()

    def get_impl_key(self, signature: Any) -> Any:
        return self.function.get_impl_key(signature)


class _Attributes(templates.AttributeTemplate):  # type: ignore[misc]
    key = Struct

    def generic_resolve(self, struct: Struct, name: str) -> Any:
        shape = SHAPES[struct]
        if name in shape.fields:
            return shape.fields[name]
        if name in shape.methods:
            return Method(struct, name)
        if name in shape.properties:
            getter = types.Dispatcher(shape.properties[name])
            return getter.get_call_type(self.context, (struct,), {}).return_type
        missing = f"{name} is not a field with a default, nor an ordinary method"
        raise NotCompilable(shape.left_out.get(name, missing))


def _get_attribute(context: Any, builder: Any, struct: Struct, value: Any, name: str) -> Any:
    shape = SHAPES[struct]
    if name in shape.distances:
        return cell_at(builder, value, shape.distances[name])
    if name in shape.fields:
        return load(builder, shape.cell(builder, value, name), shape.fields[name], f".{name}")
    getter = types.Dispatcher(shape.properties[name])
    signature = getter.get_call_type(context.typing_context, (struct,), {})
    return context.get_function(getter, signature)(builder, [value])


def _set_attribute(context: Any, builder: Any, signature: Any, args: Any, name: str) -> None:
    shape = SHAPES[signature.args[0]]
    if name not in shape.fields:
        raise NotCompilable(f"{name} is set, but is not a field")
    store(builder, shape.cell(builder, args[0], name), shape.fields[name], f".{name}", args[1])


def _from_address(struct: Struct, address: Any, context: Any) -> Any:
    """Python passes a struct to compiled code as the address of its first cell."""
    pointer = context.pyapi.long_as_voidptr(address)
    return extending.NativeValue(context.builder.bitcast(pointer, POINTER))


templates.infer_getattr(_Attributes)
extending.register_model(Method)(
    lambda models, method: extending.models.PrimitiveModel(models, method, POINTER)
)
extending.lower_getattr_generic(Struct)(_get_attribute)
extending.lower_setattr_generic(Struct)(_set_attribute)
extending.unbox(Struct)(_from_address)
