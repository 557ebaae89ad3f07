"""What a test of a checker is given, and what it must find."""

from typing import NamedTuple

from tests.harness.story import proof_file, receipts_of

_COUNTS = "verified unrevealed house_seeded operator_salted open_slips refunds reseeds rule_changes"
_COUNTS += " beacon_drawn pending_wagers abandoned"


class Honest(NamedTuple):
    file: bytes
    counts: dict  # as `thirtysix verify --json` names them
    kept: str | None = None  # a receipt that is in the file
    chain: dict | None = None  # the /info of a beacon chain to trust


class Forged(NamedTuple):
    file: bytes
    seq: int
    reason: str
    kept: str | None = None  # the receipt without which the lie passes
    keys: dict | None = None  # the key set without which the lie passes
    chain: dict | None = None


def counts(**those_above_zero):
    return dict.fromkeys(_COUNTS.split(), 0) | those_above_zero


def signed(payloads):
    return proof_file(receipts_of(payloads))
