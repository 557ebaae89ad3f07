"""Reading a proof file as its owner may have saved it, a bounded piece at a time."""

from collections.abc import Iterable, Iterator
from itertools import chain

import orjson
import webencodings

from thirtysix.receipts.flaws import Flaw, Reason, Unreadable, shown
from thirtysix.receipts.signing import PROOF_FORMAT

# Several times the largest entry, a round with all the bets that one player may have on it.
LONGEST_LINE = 4 * 2**20


def batches_of_lines(blocks: Iterable[bytes]) -> Iterator[list[str]]:
    """The lines that each block completes, but for blank ones. An endless line is the last."""
    rest = ""
    decoder = webencodings.IncrementalDecoder(webencodings.UTF8)
    for block in chain(blocks, [None]):
        text = decoder.decode(block or b"", final=block is None)
        *whole, rest = (rest + text).replace("\r", "\n").split("\n")
        if lines := [line for line in whole if line.strip()]:
            yield lines
        if len(rest) > LONGEST_LINE:
            break
    if rest.strip() or len(rest) > LONGEST_LINE:
        yield [rest]


def read_header(line: str) -> dict[str, object]:
    """It is also the file's key set."""
    header = _object(line)
    if type(header.get("format")) is not int:
        said = f" (it holds an error: {shown(header['detail'])})" if "detail" in header else ""
        raise Unreadable(
            f'this is not a proof file, whose first line is {{"format": 1, ...}}{said}'
        )
    if header["format"] != PROOF_FORMAT:
        raise Unreadable(f"this proof is in format {shown(header['format'])}: try a later release")
    return header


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
