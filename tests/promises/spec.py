"""Two OpenAPI documents compared by meaning: schemas may be renamed, split into unions or added."""

import re
from operator import gt, lt

_TIGHTER = dict.fromkeys(("minimum", "minLength", "minItems"), gt)
_TIGHTER |= dict.fromkeys(("maximum", "maxLength", "maxItems"), lt)


def breaks(old, new):
    """All that a program written against `old` would miss in `new`."""
    old, new = _inlined(old["paths"], old), _inlined(new["paths"], new)
    found = []
    for path, operations in old.items():
        for method, before in operations.items():
            after = new.get(path, {}).get(method)
            faults = _operation(before, after) if after else ["it is gone"]
            found += [f"{method.upper()} {path}: {fault}" for fault in faults]
    return found


def _inlined(node, document):
    if isinstance(node, list):
        return [_inlined(item, document) for item in node]
    if not isinstance(node, dict):
        return node
    if "$ref" in node:
        target = document
        for name in node["$ref"].split("/")[1:]:
            target = target[name]
        return _inlined(target | {k: v for k, v in node.items() if k != "$ref"}, document)
    return {name: _inlined(value, document) for name, value in node.items()}


def _operation(old, new):
    if new["operationId"] != old["operationId"]:
        yield "its id has changed"
    if any(way not in (new.get("security") or [{}]) for way in old.get("security") or [{}]):
        yield "it takes other credentials"
    yield from _request(_inputs(old), _inputs(new), "request")
    for status, before in old["responses"].items():
        after = new["responses"].get(status, {})
        if not after:
            yield f"{status} is gone"
        for part in (_codes, _headers, _media):
            yield from (f"{status} lacks {name}" for name in sorted(part(before) - part(after)))
        for media in _media(before) & _media(after):
            schemas = (side["content"][media].get("schema", {}) for side in (before, after))
            yield from _reply(*schemas, status)


def _codes(response):
    problem = response.get("content", {}).get("application/problem+json")
    named = re.findall(r"`(\w+)`", response.get("description", ""))
    return {*named, *problem.get("examples", ())} if problem else set()


def _headers(response):
    return {name.lower() for name in response.get("headers", ())}


def _media(response):
    return set(response.get("content", ()))


def _inputs(operation):
    """The parameters and the body, as the fields of one object."""
    inputs = {f"{p['in']} {p['name']}": p for p in operation.get("parameters", ())}
    body = operation.get("requestBody", {})
    for media, content in body.get("content", {}).items():
        inputs[media] = content | {"required": body.get("required")}
    return {
        "type": "object",
        "properties": {name: given["schema"] for name, given in inputs.items()},
        "required": [name for name, given in inputs.items() if given.get("required")],
    }


def _forms(schema):
    """The plain schemas, of one type each, that this one is a union of."""
    rest = dict(schema)
    if parts := rest.pop("allOf", None):
        for part in parts:
            rest = _both(rest, part)
        return _forms(rest)
    if options := rest.pop("anyOf", None) or rest.pop("oneOf", None):
        return [form for option in options for form in _forms(_both(rest, option))]
    if "const" in rest:
        rest["enum"] = [rest.pop("const")]
    types = rest.get("type")
    return [rest | {"type": type} for type in (types if isinstance(types, list) else [types])]


def _both(one, other):
    properties = one.get("properties", {}) | other.get("properties", {})
    required = [*one.get("required", ()), *other.get("required", ())]
    return one | other | {"properties": properties, "required": required}


def _values(forms):
    """None where any value will do."""
    return {v for form in forms for v in form["enum"]} if all("enum" in f for f in forms) else None


def _lost_values(old, forms, where):
    if (values := _values(forms)) is not None:
        yield from (f"{where} lacks {v!r}" for v in old.get("enum", ()) if v not in values)


def _inner(form):
    """The schemas of a list's items and of a map's values."""
    return {n: form[n] for n in ("items", "additionalProperties") if isinstance(form.get(n), dict)}


def _request(old, new, where):
    """Whatever fitted `old` must fit `new`."""
    for before in _forms(old):
        forms = [form for form in _forms(new) if form["type"] in (before["type"], None)]
        if not forms:
            yield f"{where} takes no {before['type']}"
            continue
        yield from _lost_values(before, forms, where)
        yield from min(([*_request_form(before, form, where)] for form in forms), key=len)


def _request_form(old, new, where):
    for bound, tighter in _TIGHTER.items():
        if bound in old and bound in new and tighter(new[bound], old[bound]):
            yield f"{where} has a tighter {bound}"
    if (
        None
        not in (defaults := {str(s["default"]) if "default" in s else None for s in (old, new)})
        and len(defaults) > 1
    ):
        yield f"{where} has another default"
    for name in sorted({*new.get("required", ())} - {*old.get("required", ())}):
        yield f"{where}/{name} is now required"
    for name, field in old.get("properties", {}).items():
        if name in new.get("properties", ()):
            yield from _request(field, new["properties"][name], f"{where}/{name}")
        else:
            yield f"{where}/{name} is gone"
    for name, inner in _inner(old).items():
        yield from _request(inner, _inner(new).get(name, {}), f"{where}/*")


def _reply(old, new, where):
    """Whatever could be read from `old` must be in `new`, and of the same type."""
    types = {form["type"] for form in _forms(old)}
    if None in types:
        return
    for type in {form["type"] for form in _forms(new)} - types:
        yield f"{where} may now be {type or 'anything'}"
    for before in _forms(old):
        forms = [f for f in _forms(new) if f["type"] == before["type"] and not _new_kind(before, f)]
        if not forms:
            if before["type"] != "null":
                yield f"{where} is no {before['type']}"
            continue
        yield from _lost_values(before, forms, where)
        for name, field in before.get("properties", {}).items():
            now = [form["properties"][name] for form in forms if name in form.get("properties", ())]
            if not now:
                yield f"{where}/{name} is gone"
                continue
            if name in before.get("required", ()) and any(
                name not in form.get("required", ()) for form in forms
            ):
                yield f"{where}/{name} may now be left out"
            yield from _reply(field, {"anyOf": now}, f"{where}/{name}")
        for name, inner in _inner(before).items():
            now = [_inner(form).get(name, {}) for form in forms]
            yield from _reply(inner, {"anyOf": now}, f"{where}/*")


def _new_kind(old, form):
    """A union's member with a tag, such as an entry's `type`, that only new features produce."""
    for name, field in old.get("properties", {}).items():
        tags = [_values(_forms(side)) for side in (field, form.get("properties", {}).get(name, {}))]
        if all(tags) and tags[0].isdisjoint(tags[1]):
            return True
    return False
