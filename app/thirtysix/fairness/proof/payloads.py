"""The fields of each receipt that the checker reads. It ignores any others."""

from typing import Annotated, Literal, NotRequired, TypeAlias

from pydantic import Field, TypeAdapter, ValidationError
from typing_extensions import TypedDict

from thirtysix.fairness.proof.flaws import Flaw, Reason, shown
from thirtysix.rules.bets import MAX_MONEY
from thirtysix.rules.settlement import ZeroRule
from thirtysix.rules.wheels import WheelName

Count = Annotated[int, Field(ge=0, le=MAX_MONEY)]
Positive = Annotated[int, Field(ge=1, le=MAX_MONEY)]
Short = Annotated[str, Field(max_length=256)]


class Stake(TypedDict):
    key: Short
    stake: Positive


class Settled(Stake):
    result: Short
    payout: Count


class SignedRules(TypedDict):
    wheel: WheelName
    zero_rule: ZeroRule
    pays: Annotated[dict[Short, Positive], Field(max_length=32)]


class Fairness(TypedDict):
    scheme: Literal["hash-cursor"]
    commitment: Short
    client_seed: Short
    nonce: Count


class RevealedFairness(Fairness):
    server_seed: Short


class Seed(TypedDict):
    commitment: Short
    next_commitment: Short
    client_seed: Short
    client_seed_source: Short
    next_nonce: Count


class Revealed(TypedDict):
    server_seed: Short
    commitment: Short
    client_seed: Short
    spins: Count


class Chain(TypedDict):
    commitment: Short
    length: Positive
    first_round: Positive
    salt: Short
    salt_source: Short


class _Signed(TypedDict):
    v: Literal[1]
    player: Short
    currency: Short
    balance: Count
    created_at: Short
    prev: Short | None
    demo: NotRequired[bool]


class End(_Signed):
    type: Literal["end"]
    last_seq: Count


class _Entry(_Signed):
    seq: Positive
    change: Annotated[int, Field(ge=-MAX_MONEY, le=MAX_MONEY)]


class Created(_Entry):
    type: Literal["created"]
    seed: Seed


class Transfer(_Entry):
    type: Literal["deposit", "withdrawal"]
    amount: Positive


class Limits(_Entry):
    type: Literal["limits"]
    limits: dict[str, int | str | None]


class Reveal(_Entry):
    type: Literal["rotation", "reseed"]
    revealed: Revealed
    seed: Seed


class _Result(_Entry):
    table: Short
    pocket: Short
    color: Short
    released: list[Settled]
    stake: Count
    payout: Count
    rules: SignedRules


class Spin(_Result):
    type: Literal["spin"]
    bets: list[Settled]
    fairness: Fairness


class Slip(_Entry):
    type: Literal["slip", "cancellation"]
    id: Short
    table: Short
    round: Positive
    bets: list[Stake]
    stake: Positive
    rules: SignedRules
    fairness: Fairness
    chain: Chain


class RefundedSlip(TypedDict):
    id: Short
    stake: Positive


class SettledSlip(RefundedSlip):
    bets: list[Settled]
    payout: Count


class Round(_Result):
    type: Literal["round"]
    round: Positive
    slips: list[SettledSlip]
    fairness: RevealedFairness
    chain: Chain


class Refund(_Entry):
    type: Literal["refund"]
    table: Short
    round: Positive | None
    slips: list[RefundedSlip]
    held: list[Stake]
    amount: Positive


Entry: TypeAlias = Created | Transfer | Limits | Reveal | Spin | Slip | Round | Refund
Payload: TypeAlias = Entry | End

_PAYLOAD: TypeAdapter[Payload] = TypeAdapter(Annotated[Payload, Field(discriminator="type")])
# A version, entry type, scheme or rule that this release has never heard of.
_UNKNOWN_VALUE = ("union_tag_invalid", "literal_error")


def read_payload(text: bytes) -> Payload:
    try:
        return _PAYLOAD.validate_json(text, strict=True)
    except ValidationError as error:
        fault = error.errors(include_url=False)[0]
    field = shown(".".join(map(str, fault["loc"][1:])) or "type")
    if fault["type"] in _UNKNOWN_VALUE:
        raise Flaw(Reason.UNSUPPORTED, f"its {field} is unknown here: try a later release")
    where = f"its {field}" if fault["loc"] else "its payload"
    raise Flaw(Reason.MALFORMED, f"{where} cannot be read: {fault['msg']}")
