"""Tables, players, their entries and rounds."""

from datetime import datetime
from typing import Annotated

from pydantic import Field

from thirtysix.replies.base import Color, Hash, Key, Money, Pocket, Reply, one_of


class Fault(Reply):
    pointer: str = Field(examples=["/bets/1/key"])
    code: str = Field(examples=["key_arity"])
    detail: str


class Problem(Reply):
    """An RFC 9457 problem. Programs should go by `code`."""

    type: str
    title: str
    status: int
    detail: str
    code: str
    errors: list[Fault] = Field([], description="With `invalid_request`: every fault found.")
    limit: str | None = Field(None, description="The limit that was met, as it is named.")
    allowed: Money | None = Field(None, description="What that limit allows.")
    key: Key | None = None
    needed: Money | None = None
    balance: Money | None = None
    until: datetime | None = None
    retry_after: int | None = Field(None, description="Seconds, as in `Retry-After`.")


class Rules(Reply):
    wheel: Annotated[str, one_of("european american")]
    zero_rule: Annotated[str, one_of("none la-partage half-back en-prison")]
    pays: dict[str, int] = Field(description="House odds by kind, where they were set.")


class TableLimits(Reply):
    min_stake: Money
    max_total: Money
    max_payout: Money
    max_stake: dict[str, Money]


class Table(Reply):
    id: str = Field(examples=["european"])
    currency: str = Field(examples=["EUR"])
    decimals: int
    rules: Rules
    limits: TableLimits
    adjacency: Annotated[str, one_of("loose strict")]
    betting_seconds: float
    paused: bool
    wheel_order: list[Pocket]


class Chips(Reply):
    key: Key
    count: int


class KeyInfo(Reply):
    key: Key
    kind: str = Field(examples=["sp"])
    name: str = Field(examples=["Split 16/17"])
    pockets: list[Pocket]
    pays: int | None = Field(description="Stake included. Null for an announced bet.")
    rtp: float = Field(examples=[0.973])
    chips: list[Chips] | None = Field(None, description="What an announced bet expands to.")


class Bet(Reply):
    key: Key
    stake: Money


class SettledBet(Bet):
    result: Annotated[str, one_of("win lose half prison freed")]
    payout: Money


class SlipBet(Bet):
    result: Annotated[str, one_of("win lose half prison")] | None = None
    payout: Money | None = None


class Quote(Reply):
    bets: list[Bet]
    stake: Money
    payouts: dict[str, Money] = Field(description="What each pocket would pay.")
    rtp: float


class Steps(Reply):
    message: str
    digest: str
    u: float


class Verdict(Reply):
    pocket: Pocket
    color: Color
    commitment: Hash
    steps: Steps
    bets: list[SettledBet]
    released: list[SettledBet]
    payout: Money
    valid: bool | None = Field(description="Null where nothing was claimed.")
    failed: list[str] = Field(description="The names of the false claims.")
    hints: list[str]


class SigningKey(Reply):
    kty: str
    crv: str
    x: str
    kid: str
    alg: str
    use: str


class SigningKeys(Reply):
    keys: list[SigningKey]


class Seed(Reply):
    commitment: Hash
    next_commitment: Hash
    client_seed: str
    client_seed_source: Annotated[str, one_of("server operator player")]
    next_nonce: int


class RevealedSeed(Reply):
    server_seed: str
    commitment: Hash
    client_seed: str
    spins: int


class Fairness(Reply):
    scheme: Annotated[str, one_of("hash-cursor")]
    commitment: Hash
    client_seed: str
    nonce: int
    server_seed: str | None = Field(None, description="A round's, once it is settled or void.")


class HeldStake(Reply):
    table: str
    round: int | None = Field(description="The round it was placed in. The next one decides it.")
    key: Key
    stake: Money


class PlayerLimits(Reply):
    daily_loss: Money | None
    daily_stake: Money | None
    min_interval_seconds: int | None
    excluded_until: datetime | None


class Player(Reply):
    id: str
    currency: str
    balance: Money
    held: list[HeldStake]
    seed: Seed
    limits: PlayerLimits


class Token(Reply):
    token: str = Field(repr=False)
    expires_at: datetime


class Revocation(Reply):
    revoked: bool


class Entry(Reply):
    """One change to a player. It also has the fields of its type, all signed in `receipt`."""

    v: int
    type: Annotated[
        str,
        one_of(
            "created deposit withdrawal spin rotation slip cancellation round refund reseed limits"
        ),
    ]
    player: str
    seq: int
    currency: str
    change: Money
    balance: Money
    created_at: datetime
    prev: Hash | None
    demo: bool = Field(False, description="True where the money is play money.")
    receipt: str = Field(repr=False, description="A compact JWS. Its key is at `/v1/signing-keys`.")


class NewPlayer(Entry, Player, Token):
    pass


class Transfer(Entry):
    amount: Money


class Spin(Entry):
    id: str
    table: str
    pocket: Pocket
    color: Color
    bets: list[SettledBet]
    released: list[SettledBet]
    stake: Money
    payout: Money
    rules: Rules
    fairness: Fairness


class Rotation(Entry):
    revealed: RevealedSeed
    seed: Seed


class LimitsChange(Entry):
    limits: PlayerLimits
    by: Annotated[str, one_of("operator player")]


class Chain(Reply):
    commitment: Hash
    length: int
    first_round: int | None
    salt: str | None
    salt_source: str | None


class Slip(Entry):
    """`receipt` is of the latest entry about the slip. DedupKey settled, that is the round's."""

    id: str
    status: Annotated[str, one_of("open cancelled refunded settled")]
    table: str
    round: int
    rules: Rules
    fairness: Fairness
    chain: Chain
    bets: list[SlipBet]
    stake: Money
    pocket: Pocket | None = None
    color: Color | None = None
    payout: Money | None = Field(None, description="Of this slip alone.")
    released: list[SettledBet] = Field([], description="What the same round decided besides.")


class Round(Reply):
    table: str
    number: int
    status: Annotated[str, one_of("open closed settled void")]
    closes_at: datetime | None = Field(description="Null until the clock starts.")
    currency: str
    rules: Rules
    limits: TableLimits
    fairness: Fairness
    chain: Chain
    pocket: Pocket | None = None
    color: Color | None = None


class RoundEvent(Reply):
    """One server-sent event, as the client gives it."""

    id: int
    type: Annotated[str, one_of("round.open round.closed round.settled round.void")]
    round: Round


class Band(Reply):
    confidence: float = Field(examples=[0.95])
    low: float
    high: float


class Returns(Reply):
    """One currency's play. The rates are null where nothing was staked."""

    currency: str
    spins: int
    rounds: int
    turnover: Money = Field(description="The stakes of those spins and rounds.")
    payouts: Money = Field(description="Freed stakes included.")
    refunded: Money = Field(description="Stakes that left prison by a refund, not by a pocket.")
    actual_rtp: float | None
    expected_rtp: float | None
    band: Band | None = Field(description="Where `actual_rtp` falls by chance alone.")
    z: float | None = Field(description="Standard deviations that `payouts` is above its mean.")


class Report(Reply):
    table: str
    from_: datetime = Field(alias="from")
    to: datetime
    currencies: list[Returns]


class Health(Reply):
    status: str
