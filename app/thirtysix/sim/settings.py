"""Reading NAME=VALUE into the annotated fields of a strategy, or of a game's rules."""

import inspect
import math
import re
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from types import MemberDescriptorType
from typing import Any, Literal, get_args, get_origin

import numpy as np

from thirtysix.sim.errors import SimulationError, choose_from
from thirtysix.sim.money import number_text

_SWITCHES = {"true": True, "yes": True, "on": True, "1": True}
_SWITCHES |= {"false": False, "no": False, "off": False, "0": False}
_BETWEEN_ITEMS = re.compile(r"(?<=[\d.])\s*-")  # any other hyphen is a minus sign


def pairs(texts: Iterable[str], noun: str) -> dict[str, str]:
    """`["a=1", "b=2"]` as a dict. The noun, "rule" or "setting", is for messages."""
    found: dict[str, str] = {}
    for text in texts:
        name, _, value = (part.strip() for part in text.partition("="))
        if not name or not value:
            raise SimulationError(f"a {noun} is written NAME=VALUE, not {text!r}")
        if name in found:
            raise SimulationError(f"the {noun} {name} is given twice")
        found[name] = value
    return found


def annotations(owner: type) -> dict[str, object]:
    """The class's annotations and its bases', without those that cannot be evaluated."""
    found: dict[str, object] = {}
    for base in reversed(owner.__mro__):
        names = getattr(sys.modules.get(base.__module__), "__dict__", {})
        for name, annotation in inspect.get_annotations(base).items():
            # Not get_type_hints: one name imported under TYPE_CHECKING would spoil them all.
            with suppress(Exception):
                found[name] = eval(annotation, names) if isinstance(annotation, str) else annotation
    return found


def fields(instance: object) -> dict[str, object]:
    """The values that an object holds, in its class or in itself."""
    found: dict[str, object] = {}
    for base in reversed(type(instance).__mro__[:-1]):
        for name, value in vars(base).items():
            is_data = not hasattr(value, "__get__") or isinstance(value, MemberDescriptorType)
            if is_data and not name.startswith(("__", "_abc_")) and hasattr(instance, name):
                found[name] = getattr(instance, name)
    return found | getattr(instance, "__dict__", {})


def settings(instance: object) -> dict[str, object]:
    """The public fields that hold a number, a switch, a word or a list of numbers."""
    return {
        name: value
        for name, value in fields(instance).items()
        if not name.startswith("_") and (isinstance(value, int | float | str) or _is_list(value))
    }


def _is_list(value: object) -> bool:
    return isinstance(value, list | tuple) and {int, float} >= set(map(type, value)) != set()


def plain(value: Any) -> Any:
    """A NumPy number as Python's own. Anything else is left as it is."""
    return value.item() if isinstance(value, np.number | np.bool_) else value


def value_text(value: object) -> str:
    """As a user would write it after `=`."""
    if isinstance(value, list | tuple):
        return "-".join(map(value_text, value))
    return number_text(value) if isinstance(value, float) else str(value)


def choices(owner: type, name: str) -> tuple[object, ...]:
    """The values of a field that is annotated with Literal; otherwise none."""
    annotation = annotations(owner).get(name)
    return get_args(annotation) if get_origin(annotation) is Literal else ()


def read(given: Mapping[str, object], defaults: object, noun: str, of: str) -> dict[str, object]:
    """The given values, each in the type of its field in `defaults`."""
    known = settings(defaults)
    values = {}
    for written, value in given.items():
        name = written.replace("-", "_")
        if name not in known:
            raise SimulationError(f"{of} has no {noun} {written!r}{choose_from(name, known)}")
        try:
            values[name] = _convert(str(value), type(defaults), name, known[name])
        except ValueError as wanted:
            raise SimulationError(f"the {noun} {name} of {of} is {wanted}, not {value!r}") from None
    return values


def _convert(text: str, owner: type, name: str, default: object) -> object:
    """The value that `text` spells, or a ValueError that says what it should be."""
    if allowed := {str(choice): choice for choice in choices(owner, name)}:
        if allowed.keys() == {"yes", "no"} and text.lower() in _SWITCHES:
            return "yes" if _SWITCHES[text.lower()] else "no"
        if (text := text if text in allowed else text.lower()) not in allowed:
            raise ValueError(f"one of {', '.join(allowed)}")
        return allowed[text]
    if isinstance(default, str):
        return text
    if isinstance(default, bool):
        if text.lower() not in _SWITCHES:
            raise ValueError("true or false")
        return _SWITCHES[text.lower()]
    annotation = annotations(owner).get(name)
    if not isinstance(default, list | tuple):
        return _number(text, isinstance(default, float) or annotation is float, annotation)
    is_float = float in (*map(type, default), *get_args(annotation))
    try:
        items = [_number(item, is_float, annotation) for item in _BETWEEN_ITEMS.split(text)]
    except ValueError as wanted:
        raise ValueError(f"a list such as 1-2-3, each item {wanted}") from None
    return items if isinstance(default, list) else tuple(items)


def _number(text: str, is_float: bool, annotation: object) -> float:
    if is_float:
        with suppress(ValueError):
            if math.isfinite(number := float(text)):
                return number
        raise ValueError("a number")
    try:
        return int(text)
    except ValueError:
        hint = "" if annotation else " (unless it is annotated as float)"
        raise ValueError(f"a whole number{hint}") from None
