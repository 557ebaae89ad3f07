"""A list's or a report's query: no name in it is ignored, and its cursor carries its filters."""

from base64 import urlsafe_b64decode
from collections.abc import Collection
from urllib.parse import parse_qsl, urlencode

from thirtysix.receipts.signing import base64url
from thirtysix.rules.refusals import Fault, InvalidRequest, quoted

MAX_NAMES = 64
# These say where a page starts and how it looks, so each request may choose them anew.
_NOT_FILTERS = ("cursor", "limit", "after", "format")


def bad_cursor() -> InvalidRequest:
    return _refusal("cursor", "invalid", "send `next` from the page before, exactly as it came")


def read_query(raw: bytes, known: Collection[str]) -> dict[str, str]:
    """Each name's value, with the cursor's filters among them and the cursor left bare."""
    query = _values(raw.decode("latin-1"))
    if unknown := [name for name in query if name not in known]:
        detail = f"there is no such parameter: this route takes {', '.join(known)}"
        raise InvalidRequest([_fault(name[:48], "unknown_field", detail) for name in unknown])
    if "." in query.get("cursor", ""):
        query["cursor"], _, packed = query["cursor"].partition(".")
        for name, value in _values(unpack(packed)).items():
            if name not in known or name in _NOT_FILTERS:
                raise bad_cursor()
            if query.setdefault(name, value) != value:
                detail = f"the cursor continues a list with {quoted(value)}: leave one of them out"
                raise _refusal(name, "invalid", detail)
    return query


def cursor_suffix(query: dict[str, str]) -> str:
    filters = {name: value for name, value in query.items() if name not in _NOT_FILTERS}
    return f".{pack(urlencode(filters))}" if filters else ""


def pack(text: str) -> str:
    return base64url(text.encode()).decode()


def unpack(packed: str) -> str:
    try:
        return urlsafe_b64decode(packed + "==").decode()
    except ValueError:
        raise bad_cursor() from None


def _values(encoded: str) -> dict[str, str]:
    try:
        pairs = parse_qsl(encoded, keep_blank_values=True, max_num_fields=MAX_NAMES)
    except ValueError:
        detail = f"a query may have at most {MAX_NAMES} parameters"
        raise InvalidRequest([Fault("/query", "too_long", detail)]) from None
    values: dict[str, str] = {}
    for name, value in pairs:
        if name.startswith("_"):  # such as the `_=1767225600` with which jQuery defeats caches
            continue
        if values.get(name, value) != value and name not in _NOT_FILTERS:
            raise _refusal(name[:48], "invalid", "it is given twice, and takes only one value")
        values[name] = value
    return values


def _fault(name: str, code: str, detail: str) -> Fault:
    return Fault("/query/" + name.replace("~", "~0").replace("/", "~1"), code, detail)


def _refusal(name: str, code: str, detail: str) -> InvalidRequest:
    return InvalidRequest([_fault(name, code, detail)])
