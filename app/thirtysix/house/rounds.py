"""Shared rounds, and the hash chains that their seeds come from."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, TypeAlias, cast

from thirtysix.house.entries import rfc3339
from thirtysix.receipts import payloads
from thirtysix.receipts.chains import earlier_link
from thirtysix.receipts.draw import commit, draw
from thirtysix.receipts.secrets import Secrets
from thirtysix.rules.refusals import Code, Refusal
from thirtysix.rules.tables import Table
from thirtysix.rules.wheels import Pocket, color

RoundStatus: TypeAlias = Literal["open", "closed", "settled", "void"]

CHAIN_LENGTH = 10_000


class Chain(NamedTuple):
    table: str
    number: int
    seed_id: str  # of the last link, from which all the others follow
    commitment: str
    length: int
    first_round: int | None = None
    salt: str | None = None
    salt_source: str | None = None

    def shown(self) -> dict[str, object]:
        return {
            "commitment": self.commitment,
            "length": self.length,
            "first_round": self.first_round,
            "salt": self.salt,
            "salt_source": self.salt_source,
        }

    def started(self) -> payloads.Chain:
        """As `shown`, once no field is null."""
        if self.first_round is None:
            raise RuntimeError("this chain has not started")
        return cast("payloads.Chain", self.shown())

    def links_after(self, round_number: int) -> int:
        """How many rounds this chain can seed after that one."""
        return self.started()["first_round"] + self.length - 1 - round_number


def new_chain(table: str, number: int, seed_id: str, secrets: Secrets) -> Chain:
    commitment = earlier_link(secrets.server_seed(seed_id), CHAIN_LENGTH)
    return Chain(table, number, seed_id, commitment, CHAIN_LENGTH)


def salted(chain: Chain, commitment: str, salt: str, source: str, first_round: int) -> Chain:
    """The next chain with its salt. The caller names its commitment, to show that it came first."""
    if commitment != chain.commitment:
        raise Refusal(Code.CHAIN_CHANGED, f"the next chain's commitment is {chain.commitment}")
    if chain.salt is not None:
        raise Refusal(Code.CHAIN_CHANGED, "that chain is already salted")
    return chain._replace(salt=salt, salt_source=source, first_round=first_round)


@dataclass(frozen=True, slots=True)
class Round:
    table: str
    number: int
    chain: Chain
    settings: Table
    commitment: str
    status: RoundStatus = "open"
    started: bool = False  # money has been on it, so its settings are final
    closes_at: int | None = None
    server_seed: str | None = None  # only once no slip can join or leave
    pocket: Pocket | None = None

    def start(self, now: int) -> "Round":
        seconds = self.settings.betting_seconds
        closes_at = now + round(1000 * seconds) if seconds else None
        return replace(self, started=True, closes_at=closes_at)

    def is_due(self, now: int) -> bool:
        return self.closes_at is not None and self.closes_at <= now

    def check_open(self, now: int) -> None:
        if self.status != "open" or self.is_due(now):
            detail = f"round {self.number} at table {self.table} is closed to bets"
            raise Refusal(Code.ROUND_CLOSED, detail)

    def close(self, secrets: Secrets) -> "Round":
        seed = self._link(secrets)
        drawn = draw(seed, self.chain.salt or "", self.number, self.settings.rules.wheel)
        return replace(self, status="closed", server_seed=seed, pocket=drawn.pocket)

    def void(self, secrets: Secrets) -> "Round":
        # The seed is revealed all the same, so that anyone can see what the house was spared.
        return replace(self, status="void", server_seed=self._link(secrets))

    def _link(self, secrets: Secrets) -> str:
        last = secrets.server_seed(self.chain.seed_id)
        link = earlier_link(last, self.chain.links_after(self.number))
        if commit(link) != self.commitment:
            raise RuntimeError("the chain does not lead to this round's commitment")
        return link

    def fairness(self) -> payloads.Fairness:
        return {
            "scheme": "hash-cursor",
            "commitment": self.commitment,
            "client_seed": self.chain.salt or "",
            "nonce": self.number,
        }

    def revealed(self) -> payloads.RevealedFairness:
        if self.server_seed is None:
            raise RuntimeError("this round is still open")
        return {**self.fairness(), "server_seed": self.server_seed}

    def shown(self) -> dict[str, object]:
        shown = {
            "table": self.table,
            "number": self.number,
            "status": self.status,
            "closes_at": None if self.closes_at is None else rfc3339(self.closes_at),
            "currency": self.settings.currency,
            "limits": self.settings.limits,
            "rules": self.settings.rules.raw,
            "fairness": self.revealed() if self.status in ("settled", "void") else self.fairness(),
            "chain": self.chain.shown(),
        }
        if self.status == "settled" and self.pocket is not None:
            shown |= {"pocket": self.pocket, "color": color(self.pocket)}
        return shown
