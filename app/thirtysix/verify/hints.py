"""The usual slips in pasting seeds into a verifier."""

import re
from collections.abc import Iterator

from thirtysix.receipts.draw import commit

_STRAYS = {
    " ": "a space",
    "\n": "a newline",
    "\r": "a newline (carriage return)",
    "\t": "a tab",
    "\N{NO-BREAK SPACE}": "a no-break space",
    "\N{ZERO WIDTH SPACE}": "a zero-width space",
    "\N{ZERO WIDTH NO-BREAK SPACE}": "a byte order mark",
    '"': "a quotation mark",
    "'": "a quotation mark",
}
_STRAY_CHARACTERS = "".join(_STRAYS)
_HEX_64 = re.compile("[0-9a-f]{64}")


def seed_hints(server_seed: str, client_seed: str, commitment: str | None) -> Iterator[str]:
    """`commitment` is the claimed one, in lower case."""
    proven = commitment == commit(server_seed)
    if not proven:
        yield from _strays("server seed", server_seed)
    yield from _strays("client seed", client_seed)
    bare = server_seed.strip(_STRAY_CHARACTERS)
    if not proven:
        yield from _mix_ups(bare, client_seed.strip(_STRAY_CHARACTERS), commitment)
    if (size := len(server_seed.encode())) > 64:
        yield (
            f"The server seed is {size} bytes. Over 64 bytes, HMAC uses the seed's SHA-256 as its "
            "key, so anyone with the commitment could have computed the results in advance."
        )


def _strays(name: str, seed: str) -> Iterator[str]:
    for end, character in (("starts", seed[:1]), ("ends", seed[-1:])):
        if character in _STRAYS:
            yield (
                f"The {name} {end} with {_STRAYS[character]}. Seeds are hashed exactly as given: "
                "remove it if it came with the paste."
            )


def _mix_ups(server_seed: str, client_seed: str, commitment: str | None) -> Iterator[str]:
    if commitment is None:
        if _HEX_64.fullmatch(client_seed) and not _HEX_64.fullmatch(server_seed.lower()):
            yield "The seeds may be swapped: the client seed is the one that is 64 hex characters."
    elif server_seed.lower() == commitment:
        yield (
            "The commitment was given as the server seed. The seed itself is revealed when you "
            "rotate, or when the round settles."
        )
    elif commit(client_seed) == commitment:
        yield "The seeds are swapped: it is the client seed that matches the commitment."
    elif commit(commitment) == server_seed.lower():
        yield "The server seed and the commitment are swapped."
    elif server_seed != server_seed.lower() and commit(server_seed.lower()) == commitment:
        yield "The server seed matches the commitment in lower case: its letters were capitalised."
