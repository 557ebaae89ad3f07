"""From two seeds and a nonce to a pocket."""

import hmac
from hashlib import sha256
from typing import Literal, NamedTuple, TypeAlias

from thirtysix.rules.wheels import Pocket, Wheel

Scheme: TypeAlias = Literal["hash-cursor", "stake.com"]

# Each scheme's separator, and how many bytes of the digest it reads.
_SCHEMES: dict[Scheme, tuple[str, int]] = {"hash-cursor": ("-", 8), "stake.com": (":", 4)}


class Draw(NamedTuple):
    message: str
    digest: bytes
    u: float
    pocket: Pocket


def commit(server_seed: str) -> str:
    return sha256(server_seed.encode()).hexdigest()


def draw(
    server_seed: str, client_seed: str, nonce: int, wheel: Wheel, scheme: Scheme = "hash-cursor"
) -> Draw:
    """The draw at cursor 0, the only one that roulette reads."""
    separator, width = _SCHEMES[scheme]
    message = f"{client_seed}{separator}{nonce}{separator}0"
    digest = hmac.digest(server_seed.encode(), message.encode(), "sha256")
    u = unit_interval(digest[:width])
    return Draw(message, digest, u, pocket_at(u, wheel))


def unit_interval(leading_bytes: bytes) -> float:
    # In doubles on purpose: JavaScript verifiers round here, and exact integers would disagree.
    return float(int.from_bytes(leading_bytes)) / (1 << 8 * len(leading_bytes))


def pocket_at(u: float, wheel: Wheel) -> Pocket:
    pockets = wheel.pockets
    # Rounding can make u exactly 1.
    return pockets[min(int(u * len(pockets)), len(pockets) - 1)]
