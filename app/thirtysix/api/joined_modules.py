"""Joining the felt's modules as they are served, so that a first load is one script and not fifty.

There is no build step, because installing the service needs nothing but Python. This is no general
bundler: it knows the few forms of `import` and `export` that the felt uses, and refuses any other.
"""

import posixpath
import re
from collections.abc import Mapping
from graphlib import TopologicalSorter

_COMMENT_LINES = re.compile(r"^\t*(?://.*|/\*(?:[^*]|\*(?!/))*\*/)\n", re.MULTILINE)
_IMPORT = re.compile(r'^import (\{(?:\s+\w+,)*(?:\s+\w+)?\s+\}) from "([^"]+)";$', re.MULTILINE)
_LATER_IMPORT = re.compile(r'\bimport\("([^"]+)"\)')
_EXPORT = re.compile(r"^export (?=(?:class|const|(?:async )?function\*?) (\w+))", re.MULTILINE)
_OTHER_FORM = re.compile(r"^(?:import|export)\b.*", re.MULTILINE)


def join_modules(sources: Mapping[str, str], entry: str) -> dict[str, str]:
    """What to serve in place of `entry`, a file at the top, and of each module that it imports.

    The entry holds them all. Each of the others only hands on its part of that, so a module that
    is fetched later shares their classes and state.
    """
    needs: dict[str, list[str]] = {}
    waiting = [entry]
    while waiting:
        path = waiting.pop()
        needs[path] = [_beside(path, target) for _, target in _IMPORT.findall(sources[path])]
        waiting += [needed for needed in needs[path] if needed not in needs]

    served, parts = {}, ["export const modules = {};\n"]
    for path in TopologicalSorter(needs).static_order():
        source = _COMMENT_LINES.sub("", sources[path])
        names = ", ".join(_EXPORT.findall(source))
        parts.append(f'modules["{path}"] = (() => {{\n{_body(path, source)}')
        parts.append(f"return {{ {names} }};\n}})();\n")
        up = "../" * path.count("/") or "./"
        served[path] = (
            f'import {{ modules }} from "{up}{entry}";\n'
            f'export const {{ {names} }} = modules["{path}"];\n'
        )
    return served | {entry: "".join(parts)}


def _body(path: str, source: str) -> str:
    source = _IMPORT.sub(lambda m: f'const {m[1]} = modules["{_beside(path, m[2])}"];', source)
    source = _LATER_IMPORT.sub(lambda m: f'import("./{_beside(path, m[1])}")', source)
    source = _EXPORT.sub("", source)
    if other := _OTHER_FORM.search(source):
        raise ValueError(f"{path} cannot be joined, because of: {other[0]}")
    return source.replace("import.meta.url", f'new URL("{path}", import.meta.url).href')


def _beside(path: str, relative: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), relative))
