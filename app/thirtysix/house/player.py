"""What the house knows of a player between entries."""

from dataclasses import dataclass, fields
from operator import attrgetter
from typing import Literal, NamedTuple, TypeAlias, TypedDict

from thirtysix.receipts import payloads
from thirtysix.receipts.secrets import Secrets
from thirtysix.rules.bets import MAX_MONEY, Bet
from thirtysix.rules.keys import parse_key
from thirtysix.rules.refusals import Code, Refusal

PLAYER_ID = r"^[A-Za-z0-9][A-Za-z0-9_.@-]{0,63}$"

Actor: TypeAlias = Literal["operator", "player"]


class Held(NamedTuple):
    """A stake en prison. `round` is the one it was placed in, or None for a private spin."""

    table: str
    round: int | None
    key: str
    stake: int
    day: int = 0  # on which it was staked


def as_bets(held: list[Held]) -> list[Bet]:
    return [Bet(parse_key(h.key), h.stake) for h in held]


class Limits(TypedDict, total=False):
    """The protections that are in force. `excluded_until` is in epoch milliseconds."""

    daily_loss: int
    daily_stake: int
    min_interval_seconds: int
    excluded_until: int


@dataclass(slots=True)
class Player:
    id: str
    currency: str
    token_epoch: str  # tokens name it, so replacing it revokes them all
    seed_id: str = ""
    next_seed_id: str = ""
    client_seed: str = ""
    client_seed_source: str = "server"
    next_nonce: int = 1
    balance: int = 0
    reserved: int = 0  # the most that the open slips can bring back
    in_play: int = 0  # the stakes of open slips, and those en prison
    seq: int = 0
    prev: str | None = None
    day: int = 0  # the day that the next two figures belong to
    day_staked: int = 0
    day_lost: int = 0
    last_bet_at: int = 0
    last_bet_in: str | None = None  # the round, if that bet was a slip
    customer: str | None = None
    frozen: bool = False
    seamless: bool = False  # the operator's wallet holds their money
    held: tuple[Held, ...] = ()
    limits: Limits | None = None

    def copy(self) -> "Player":
        return Player(*player_values(self))

    def seed(self, secrets: Secrets) -> payloads.Seed:
        return {
            "commitment": secrets.commitment(self.seed_id),
            "next_commitment": secrets.commitment(self.next_seed_id),
            "client_seed": self.client_seed,
            "client_seed_source": self.client_seed_source,
            "next_nonce": self.next_nonce,
        }

    def release(self, table: str, placed_in: int | None) -> list[Held]:
        """Take out the stakes held from the last private spin at a table, or from one round."""
        if not self.held:
            return []
        due = [h for h in self.held if (h.table, h.round) == (table, placed_in)]
        self.held = tuple(h for h in self.held if h not in due)
        return due

    def hold(self, table: str, placed_in: int | None, bets: list[Bet], day: int) -> None:
        self.held += tuple(Held(table, placed_in, key.text, stake, day) for key, stake in bets)

    def headroom(self) -> int:
        """How much more could be won or deposited if everything in play also came back."""
        in_prison = sum(h.stake for h in self.held) if self.held else 0
        return MAX_MONEY - self.balance - self.reserved - in_prison

    def check_currency(self, table: str, currency: str) -> None:
        if currency != self.currency:
            detail = f"table {table} plays in {currency}, and this player holds {self.currency}"
            raise Refusal(Code.CURRENCY_MISMATCH, detail)

    def check_not_frozen(self) -> None:
        if self.frozen:
            raise Refusal(Code.PLAYER_FROZEN, "this account is frozen: ask the operator")

    def check_funds(self, amount: int) -> None:
        if amount > self.balance:
            detail = f"this needs {amount}, and the balance is {self.balance}"
            raise Refusal(Code.INSUFFICIENT_FUNDS, detail, needed=amount, balance=self.balance)

    def check_headroom(self, gain: int) -> None:
        if gain > self.headroom():
            detail = f"the balance could pass {MAX_MONEY}, the most that it can hold"
            raise Refusal(Code.BALANCE_LIMIT, detail)


PLAYER_FIELDS = tuple(field.name for field in fields(Player))
player_values = attrgetter(*PLAYER_FIELDS)
