"""Tying each round that a player met at a table to its chain's commitment."""

from typing import NamedTuple

from thirtysix.receipts import payloads
from thirtysix.receipts.chains import earlier_link
from thirtysix.receipts.flaws import Flaw, Reason, expect

LONGEST_CHAIN = 1_000_000
# Bounds the hashing that one entry can ask for. No chain that the house makes is longer.
FARTHEST_LINK = 10_000


class _Link(NamedTuple):
    round: int
    commitment: str
    chain: payloads.Chain


class ChainTrail:
    """Remembers the latest link, so that the next is hashed back only as far as that."""

    def __init__(self) -> None:
        self._latest: _Link | None = None

    def follow(self, entry: payloads.Slip | payloads.Round) -> None:
        chain, latest = entry["chain"], self._latest
        link = _Link(entry["round"], entry["fairness"]["commitment"], chain)
        if chain["length"] > LONGEST_CHAIN:
            raise Flaw(Reason.UNSUPPORTED, f"its chain is longer than {LONGEST_CHAIN:,} links")
        if not 0 <= link.round - chain["first_round"] < chain["length"]:
            raise Flaw(Reason.ROUND_CHAIN, f"round {link.round} is outside the chain that it names")
        known = _Link(chain["first_round"], chain["commitment"], chain)
        if latest and latest.chain["commitment"] == chain["commitment"]:
            expect(Reason.ROUND_CHAIN, "the chain", chain, latest.chain)
            known = latest
        elif latest:
            earlier, later = _in_order(latest, link)
            if later.chain["first_round"] <= earlier.round:
                raise Flaw(Reason.ROUND_CHAIN, f"two chains both claim round {earlier.round}")
        earlier, later = _in_order(known, link)
        if later.round - earlier.round > FARTHEST_LINK:
            detail = f"round {link.round} is over {FARTHEST_LINK:,} links from any that is known"
            raise Flaw(Reason.UNSUPPORTED, detail)
        if earlier_link(later.commitment, later.round - earlier.round) != earlier.commitment:
            detail = f"round {link.round}'s commitment is not a link of the chain that it names"
            raise Flaw(Reason.ROUND_CHAIN, detail)
        if latest is None or link.round > latest.round:
            self._latest = link


def _in_order(one: _Link, other: _Link) -> tuple[_Link, _Link]:
    return (one, other) if one.round <= other.round else (other, one)
