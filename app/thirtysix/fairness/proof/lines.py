"""Reading a proof file as its owner may have saved it, a bounded piece at a time."""

from codecs import BOM_UTF16_BE, BOM_UTF16_LE, getincrementaldecoder
from collections.abc import Iterable, Iterator
from itertools import chain

import orjson

from thirtysix.fairness.proof.flaws import Flaw, Reason, Unreadable, shown
from thirtysix.fairness.proof.keyring import Keyring
from thirtysix.fairness.receipts import PROOF_FORMAT

# Several times the largest entry, a round with all the bets that one player may have on it.
LONGEST_LINE = 4 * 2**20


def decoded(blocks: Iterable[bytes]) -> Iterator[str]:
    """UTF-8 with or without a BOM, or the UTF-16 that Windows PowerShell's `>` writes."""
    blocks, start = iter(blocks), b""
    for block in blocks:
        if len(start := start + block) >= len(BOM_UTF16_LE):
            break
    encoding = "utf-16" if start.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) else "utf-8-sig"
    decoder = getincrementaldecoder(encoding)(errors="replace")
    yield from map(decoder.decode, chain([start], blocks))
    yield decoder.decode(b"", final=True)


def batches_of_lines(blocks: Iterable[bytes]) -> Iterator[list[str]]:
    """The lines that each block completes, but for blank ones. An endless line is the last."""
    rest = ""
    for text in decoded(blocks):
        *whole, rest = (rest + text).replace("\r", "\n").split("\n")
        if lines := [line for line in whole if line.strip()]:
            yield lines
        if len(rest) > LONGEST_LINE:
            break
    if rest.strip() or len(rest) > LONGEST_LINE:
        yield [rest]


def read_header(line: str) -> Keyring:
    header = _object(line)
    if type(header.get("format")) is not int:
        said = f" (it holds an error: {shown(header['detail'])})" if "detail" in header else ""
        raise Unreadable(
            f'this is not a proof file, whose first line is {{"format": 1, ...}}{said}'
        )
    if header["format"] != PROOF_FORMAT:
        raise Unreadable(f"this proof is in format {shown(header['format'])}: try a later release")
    return Keyring.read(header)


def read_receipt(line: str) -> bytes:
    receipt = _object(line).get("receipt")
    if not isinstance(receipt, str):
        raise Flaw(Reason.MALFORMED, 'its line is not a whole {"receipt": "..."}')
    return receipt.encode()


def _object(line: str) -> dict[str, object]:
    try:
        value = orjson.loads(line) if len(line) <= LONGEST_LINE else None
    except orjson.JSONDecodeError:
        return {}
    return value if isinstance(value, dict) else {}
