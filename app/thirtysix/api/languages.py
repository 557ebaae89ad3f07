"""Choosing a catalogue from `Accept-Language`."""

import re

from babel import negotiate_locale

from thirtysix.rules.names import FALLBACK, catalogues

_RANGE = re.compile(
    r"\s*([A-Za-z0-9_*-]+)\s*(?:;\s*q\s*=\s*([01](?:\.[0-9]*)?)\s*)?", re.IGNORECASE
)


def negotiate(header: str | None) -> str:
    ranges = [found for part in (header or "").split(",")[:32] if (found := _RANGE.fullmatch(part))]
    weighed = sorted(((float(r[2] or 1), r[1]) for r in ranges), key=lambda pair: -pair[0])
    wanted = [tag.replace("_", "-").lower() for weight, tag in weighed if weight]
    available = {code.lower(): code for code in catalogues()}
    chosen = negotiate_locale(wanted, available, sep="-", aliases={})
    return available.get(chosen or "", FALLBACK)
