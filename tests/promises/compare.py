"""A later release may add to what the earlier one gave, but take away and change nothing."""


def lost(old, new, where=""):
    """Each place where the JSON `new` lacks or changes something of `old`."""
    if isinstance(old, dict) and isinstance(new, dict):
        gone = [f"{where}/{name} is gone" for name in old if name not in new]
        kept = [(name, old[name], new[name]) for name in old if name in new]
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        gone, kept = [], zip(range(len(old)), old, new, strict=True)
    else:
        return [] if old == new else [f"{where} was {old!r} and is {new!r}"]
    return gone + [fault for name, a, b in kept for fault in lost(a, b, f"{where}/{name}")]


def broken_calls(old, new):
    """Each way in which a call that fits the parameters `old` fails, or differs, with `new`."""
    now = {parameter["name"]: (place, parameter) for place, parameter in enumerate(new)}
    for place, before in enumerate(old):
        name = before["name"]
        new_place, after = now.pop(name, (None, None))
        if after is None:
            yield f"{name} is gone"
        elif before["default"] not in (None, after["default"]):
            yield f"{name} has another default"
        elif before["kind"] == "KEYWORD_ONLY":
            if "KEYWORD" not in after["kind"]:
                yield f"{name} is no longer a keyword"
        elif after["kind"] != before["kind"] or (
            new_place != place and before["kind"] != "VAR_KEYWORD"
        ):
            yield f"{name} has moved"
    for name, (_, added) in now.items():
        if added["default"] is None and not added["kind"].startswith("VAR"):
            yield f"{name} is new and required"
