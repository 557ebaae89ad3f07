"""Prints the public Python names, and the commands with the flags that their help shows."""

import importlib
import inspect
import io
import json
import os
import re
import runpy
import sys
from contextlib import redirect_stdout, suppress

from pydantic import BaseModel


def parameters(function):
    return [
        {
            "name": p.name,
            "kind": p.kind.name,
            "default": None if p.default is p.empty else repr(p.default),
        }
        for p in inspect.signature(function).parameters.values()
    ]


def members(kind):
    """Each method's parameters, and None for each attribute."""
    if issubclass(kind, BaseModel):
        return dict.fromkeys(kind.model_fields)
    names = {*dir(kind), *(n for base in kind.__mro__ for n in inspect.get_annotations(base))}
    names = {name for name in names if not name.startswith("_")}
    if kind.__name__.endswith("Client"):
        names.add("__init__")
    found = {name: getattr(kind, name, None) for name in names}
    return {name: parameters(f) if inspect.isfunction(f) else None for name, f in found.items()}


def python_names():
    for module in map(importlib.import_module, ("thirtysix", "thirtysix.sim", "thirtysix.replies")):
        public = getattr(module, "__all__", None) or [
            name
            for name, value in vars(module).items()
            if name[0] != "_" and getattr(value, "__module__", "").startswith("thirtysix")
        ]
        values = {name: getattr(module, name) for name in public}
        classes = {name: value for name, value in values.items() if inspect.isclass(value)}
        for name, value in values.items():
            path = f"{module.__name__}.{name}"
            yield path, parameters(value) if inspect.isfunction(value) else None
            if name in classes:
                yield from ((f"{path}.{member}", found) for member, found in members(value).items())
                bases = [base for base in classes if issubclass(value, classes[base])]
                yield from ((f"{path}, a kind of {base}", None) for base in bases)


def help_of(*command):
    sys.argv = ["thirtysix", *command, "--help"]
    with redirect_stdout(io.StringIO()) as text, suppress(SystemExit):
        runpy.run_module("thirtysix", run_name="__main__")
    return re.sub(r"\x1b\[[0-9;]*m", "", text.getvalue())


def command_names():
    for command in re.findall(r"^\W ([a-z-]+)  ", help_of().partition("Commands")[2], re.M):
        yield f"thirtysix {command}", None
        for flag in re.findall(r"^\W[ *]+(--[a-z-]+)", help_of(command), re.M):
            yield f"thirtysix {command} {flag}", None


os.environ["COLUMNS"] = os.environ["TERMINAL_WIDTH"] = "300"
print(json.dumps(dict([*python_names(), *command_names()])))
