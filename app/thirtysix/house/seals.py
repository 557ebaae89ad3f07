"""The seal: the house's signed word, at the close, on which slips are in a beacon round."""

from collections.abc import Sequence
from dataclasses import replace
from hashlib import sha256

import orjson

from thirtysix.house.rounds import Round
from thirtysix.receipts import payloads
from thirtysix.receipts.signing import PAYLOAD_VERSION, SigningKey, receipt_hash


def sealed(round: Round, hashes: Sequence[str], seal_before: str | None, key: SigningKey) -> Round:
    """`hashes` are those of its slips' receipts, sorted."""
    if round.beacon is None or round.server_seed is None:
        raise RuntimeError("only a closed beacon round is sealed")
    # No time of signing: a restored store that has the same slips signs the very same seal.
    seal: payloads.Seal = {
        "v": PAYLOAD_VERSION,
        "type": "seal",
        "table": round.table,
        "round": round.number,
        "beacon": round.beacon.shown(),
        "server_seed": round.server_seed,
        "slips": len(hashes),
        "digest": sha256("".join(hashes).encode()).hexdigest(),
        "prev": None if seal_before is None else receipt_hash(seal_before.encode()),
    }
    return replace(round, seal=key.sign(orjson.dumps(seal))[1].decode())
