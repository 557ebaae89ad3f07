"""The API's replies as models. They describe the OpenAPI document, and the client returns them.

Later releases may add fields and enum values, so the models accept both.
"""

from datetime import datetime
from typing import Annotated, Any, Generic, TypeVar

from pydantic import BaseModel, ConfigDict, Field


def _one_of(values: str) -> Any:
    return Field(json_schema_extra={"enum": list(values.split())})


_Money = Annotated[int, Field(json_schema_extra={"format": "int64"}, examples=[1800])]
_Pocket = Annotated[str, Field(examples=["17"])]
_Key = Annotated[str, Field(examples=["sp:16-17"])]
_Hash = Annotated[str, Field(description="SHA-256 in hex.")]
_Color = Annotated[str, _one_of("red black green")]
_Item = TypeVar("_Item")


class _Reply(BaseModel):
    model_config = ConfigDict(frozen=True, extra="allow")


class Page(_Reply, Generic[_Item]):
    items: list[_Item]
    next: str | None = Field(description="Pass as `cursor` for the next page. Null on the last.")

    @classmethod
    def model_parametrized_name(cls, params: tuple[Any, ...]) -> str:
        return f"{params[0].__name__}Page"


class Fault(_Reply):
    pointer: str = Field(examples=["/bets/1/key"])
    code: str = Field(examples=["key_arity"])
    detail: str


class Problem(_Reply):
    """An RFC 9457 problem. Programs should go by `code`."""

    type: str
    title: str
    status: int
    detail: str
    code: str
    errors: list[Fault] = Field([], description="With `invalid_request`: every fault found.")
    limit: str | None = Field(None, description="The limit that was met, as it is named.")
    allowed: _Money | None = Field(None, description="What that limit allows.")
    key: _Key | None = None
    needed: _Money | None = None
    balance: _Money | None = None
    until: datetime | None = None
    retry_after: int | None = Field(None, description="Seconds, as in `Retry-After`.")


class Rules(_Reply):
    wheel: Annotated[str, _one_of("european american")]
    zero_rule: Annotated[str, _one_of("none la-partage half-back en-prison")]
    pays: dict[str, int] = Field(description="House odds by kind, where they were set.")


class TableLimits(_Reply):
    min_stake: _Money
    max_total: _Money
    max_payout: _Money
    max_stake: dict[str, _Money]


class Table(_Reply):
    id: str = Field(examples=["european"])
    currency: str = Field(examples=["EUR"])
    decimals: int
    rules: Rules
    limits: TableLimits
    adjacency: Annotated[str, _one_of("loose strict")]
    betting_seconds: float
    paused: bool
    wheel_order: list[_Pocket]


class Chips(_Reply):
    key: _Key
    count: int


class KeyInfo(_Reply):
    key: _Key
    kind: str = Field(examples=["sp"])
    name: str = Field(examples=["Split 16/17"])
    pockets: list[_Pocket]
    pays: int | None = Field(description="Stake included. Null for an announced bet.")
    rtp: float = Field(examples=[0.973])
    chips: list[Chips] | None = Field(None, description="What an announced bet expands to.")


class Bet(_Reply):
    key: _Key
    stake: _Money


class SettledBet(Bet):
    result: Annotated[str, _one_of("win lose half prison freed")]
    payout: _Money


class SlipBet(Bet):
    result: Annotated[str, _one_of("win lose half prison")] | None = None
    payout: _Money | None = None


class Quote(_Reply):
    bets: list[Bet]
    stake: _Money
    payouts: dict[str, _Money] = Field(description="What each pocket would pay.")
    rtp: float


class Steps(_Reply):
    message: str
    digest: str
    u: float


class Verdict(_Reply):
    pocket: _Pocket
    color: _Color
    commitment: _Hash
    steps: Steps
    bets: list[SettledBet]
    released: list[SettledBet]
    payout: _Money
    valid: bool | None = Field(description="Null where nothing was claimed.")
    failed: list[str] = Field(description="The names of the false claims.")
    hints: list[str]


class SigningKey(_Reply):
    kty: str
    crv: str
    x: str
    kid: str
    alg: str
    use: str


class SigningKeys(_Reply):
    keys: list[SigningKey]


class Seed(_Reply):
    commitment: _Hash
    next_commitment: _Hash
    client_seed: str
    client_seed_source: Annotated[str, _one_of("server operator player")]
    next_nonce: int


class RevealedSeed(_Reply):
    server_seed: str
    commitment: _Hash
    client_seed: str
    spins: int


class Fairness(_Reply):
    scheme: Annotated[str, _one_of("hash-cursor")]
    commitment: _Hash
    client_seed: str
    nonce: int
    server_seed: str | None = Field(None, description="A round's, once it is settled or void.")


class HeldStake(_Reply):
    table: str
    round: int | None = Field(description="The round it was placed in. The next one decides it.")
    key: _Key
    stake: _Money


class PlayerLimits(_Reply):
    daily_loss: _Money | None
    daily_stake: _Money | None
    min_interval_seconds: int | None
    excluded_until: datetime | None


class Player(_Reply):
    id: str
    currency: str
    balance: _Money
    held: list[HeldStake]
    seed: Seed
    limits: PlayerLimits


class Token(_Reply):
    token: str = Field(repr=False)
    expires_at: datetime


class Revocation(_Reply):
    revoked: bool


class Entry(_Reply):
    """One change to a player. It also has the fields of its type, all signed in `receipt`."""

    v: int
    type: Annotated[
        str,
        _one_of(
            "created deposit withdrawal spin rotation slip cancellation round refund reseed limits"
        ),
    ]
    player: str
    seq: int
    currency: str
    change: _Money
    balance: _Money
    created_at: datetime
    prev: _Hash | None
    demo: bool = Field(False, description="True where the money is play money.")
    receipt: str = Field(repr=False, description="A compact JWS. Its key is at `/v1/signing-keys`.")


class NewPlayer(Entry, Player, Token):
    pass


class Transfer(Entry):
    amount: _Money


class Spin(Entry):
    id: str
    table: str
    pocket: _Pocket
    color: _Color
    bets: list[SettledBet]
    released: list[SettledBet]
    stake: _Money
    payout: _Money
    rules: Rules
    fairness: Fairness


class Rotation(Entry):
    revealed: RevealedSeed
    seed: Seed


class LimitsChange(Entry):
    limits: PlayerLimits
    by: Annotated[str, _one_of("operator player")]


class Chain(_Reply):
    commitment: _Hash
    length: int
    first_round: int | None
    salt: str | None
    salt_source: str | None


class Slip(Entry):
    """`receipt` is of the latest entry about the slip. DedupKey settled, that is the round's."""

    id: str
    status: Annotated[str, _one_of("open cancelled refunded settled")]
    table: str
    round: int
    rules: Rules
    fairness: Fairness
    chain: Chain
    bets: list[SlipBet]
    stake: _Money
    pocket: _Pocket | None = None
    color: _Color | None = None
    payout: _Money | None = Field(None, description="Of this slip alone.")
    released: list[SettledBet] = Field([], description="What the same round decided besides.")


class Round(_Reply):
    table: str
    number: int
    status: Annotated[str, _one_of("open closed settled void")]
    closes_at: datetime | None = Field(description="Null until the clock starts.")
    currency: str
    rules: Rules
    limits: TableLimits
    fairness: Fairness
    chain: Chain
    pocket: _Pocket | None = None
    color: _Color | None = None


class RoundEvent(_Reply):
    """One server-sent event, as the client gives it."""

    id: int
    type: Annotated[str, _one_of("round.open round.closed round.settled round.void")]
    round: Round


class Band(_Reply):
    confidence: float = Field(examples=[0.95])
    low: float
    high: float


class Returns(_Reply):
    """One currency's play. The rates are null where nothing was staked."""

    currency: str
    spins: int
    rounds: int
    turnover: _Money = Field(description="The stakes of those spins and rounds.")
    payouts: _Money = Field(description="Freed stakes included.")
    refunded: _Money = Field(description="Stakes that left prison by a refund, not by a pocket.")
    actual_rtp: float | None
    expected_rtp: float | None
    band: Band | None = Field(description="Where `actual_rtp` falls by chance alone.")
    z: float | None = Field(description="Standard deviations that `payouts` is above its mean.")


class Report(_Reply):
    table: str
    from_: datetime = Field(alias="from")
    to: datetime
    currencies: list[Returns]


class Health(_Reply):
    status: str
