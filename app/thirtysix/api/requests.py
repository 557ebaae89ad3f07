"""The form of each request body. Keys are checked later, against the table that they are for."""

import re
from datetime import UTC, datetime
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    WithJsonSchema,
    field_validator,
    model_validator,
    with_config,
)
from typing_extensions import TypedDict

from thirtysix.house.player import PLAYER_ID
from thirtysix.receipts.draw import Scheme
from thirtysix.rules.bets import MAX_MONEY
from thirtysix.rules.kinds import KINDS
from thirtysix.rules.settlement import Rules, ZeroRule
from thirtysix.rules.tables import CURRENCY, TABLE_ID
from thirtysix.rules.wheels import AMERICAN, WHEELS, Pocket, WheelName

MAX_BETS = 500
_STRICT = ConfigDict(extra="forbid", strict=True)
_INT64: dict[str, Any] = {"format": "int64"}
_RFC_3339 = re.compile(r"\d{4}-\d\d-\d\d[Tt]\d\d:\d\d:\d\d(\.\d+)?([Zz]|[+-]\d\d:\d\d)", re.ASCII)


def _plain_text(text: str) -> str:
    if re.search(r"[\x00-\x1f\x7f-\x9f]", text):
        raise ValueError("it may hold no control character")
    if text != text.strip():
        raise ValueError("it may not start or end with a space")
    return text


def read_pocket(value: object) -> Pocket:
    pocket = str(value) if type(value) is int else value
    if not isinstance(pocket, str) or pocket not in AMERICAN.pockets:
        raise ValueError('a pocket is "0" to "36", or "00"')
    return pocket


def read_moment(value: object) -> datetime:
    try:
        if isinstance(value, str) and _RFC_3339.fullmatch(value):
            return datetime.fromisoformat(value.upper()).astimezone(UTC)
    except (ValueError, OverflowError):
        pass
    raise ValueError("a time is RFC 3339 with its zone, like 2030-01-31T00:00:00Z")


Amount = Annotated[int, Field(ge=1, le=MAX_MONEY, json_schema_extra=_INT64)]
Count = Annotated[int, Field(ge=0, le=MAX_MONEY, json_schema_extra=_INT64)]
Currency = Annotated[str, Field(pattern=CURRENCY)]
TableId = Annotated[str, Field(pattern=TABLE_ID)]
ClientSeed = Annotated[str, Field(min_length=1, max_length=64), AfterValidator(_plain_text)]
Pasted = Annotated[str, Field(max_length=1024)]
Moment = Annotated[datetime, BeforeValidator(read_moment)]
AnyPocket = Annotated[
    Pocket,
    PlainValidator(read_pocket),
    WithJsonSchema(
        {
            "anyOf": [
                {"type": "string", "pattern": "^(00|[12]?[0-9]|3[0-6])$"},
                {"type": "integer", "minimum": 0, "maximum": 36},
            ]
        }
    ),
]


@with_config(_STRICT)
class BetRequest(TypedDict):
    key: Annotated[str, Field(description="Such as `n:17`, `sp:16-17`, `dz:2` or `ev:red`.")]
    stake: Annotated[Amount, Field(description="In the currency's minor unit.")]


AnyBets = Annotated[list[BetRequest], Field(max_length=MAX_BETS)]
SomeBets = Annotated[AnyBets, Field(min_length=1)]
_BETS: Any = [{"key": "sp:16-17", "stake": 100}, {"key": "dz:2", "stake": 50}]


def _example(**body: Any) -> ConfigDict:
    return ConfigDict(**_STRICT, json_schema_extra={"examples": [body]})


class QuoteRequest(BaseModel):
    model_config = _example(bets=_BETS)
    bets: SomeBets


class SpinRequest(BaseModel):
    model_config = _example(bets=_BETS)
    bets: AnyBets = Field(description="Empty only to decide stakes held en prison.")
    table: TableId = "european"
    nonce: Count | None = Field(None, description="Refuse the spin unless it gets this nonce.")
    commitment: Pasted | None = Field(None, description="Refuse it unless under this commitment.")


class SlipRequest(BaseModel):
    model_config = _example(table="european", round=1, bets=_BETS)
    table: TableId
    round: Amount
    bets: SomeBets


class PlayerRequest(BaseModel):
    model_config = _example(id="p1", currency="EUR")
    id: Annotated[str, Field(pattern=PLAYER_ID)] | None = Field(None, description="Else random.")
    currency: Currency = "EUR"


class DemoPlayerRequest(BaseModel):
    model_config = _example()
    currency: Currency | None = Field(None, description="Else that of the first table.")


class TokenRequest(BaseModel):
    model_config = _example(expires_in=3600)
    expires_in: int = Field(86_400, ge=1, le=366 * 86_400, description="Seconds.")


class TransferRequest(BaseModel):
    model_config = _example(amount=10_000)
    amount: Amount


class RotationRequest(BaseModel):
    model_config = _example(client_seed="my own words")
    client_seed: ClientSeed


class LimitsRequest(BaseModel):
    """A field that is left out stays as it is. Null lifts the limit."""

    model_config = _example(daily_loss=5000)
    daily_loss: Count | None = None
    daily_stake: Count | None = None
    min_interval_seconds: Annotated[int, Field(ge=0, le=86_400)] | None = None
    excluded_until: Moment | None = None

    @model_validator(mode="after")
    def _changes_something(self) -> Self:
        if not self.model_fields_set:
            raise ValueError(f"name at least one of {', '.join(type(self).model_fields)}")
        return self


class SaltRequest(BaseModel):
    model_config = _example(commitment="0" * 64, salt="9f2c41d7", salt_source="drand round 5000000")
    commitment: Pasted = Field(description="The next chain's.")
    salt: ClientSeed
    salt_source: Annotated[str, Field(min_length=1, max_length=256), AfterValidator(_plain_text)]


class RulesRequest(BaseModel):
    model_config = _STRICT
    wheel: WheelName = "european"
    zero_rule: ZeroRule = "none"
    pays: dict[str, Amount] = {}

    @field_validator("pays")
    @classmethod
    def _known_kinds(cls, pays: dict[str, int]) -> dict[str, int]:
        if not pays.keys() <= KINDS.keys():
            raise ValueError(f"the kinds are {', '.join(KINDS)}")
        return pays

    def rules(self) -> Rules:
        return Rules(WHEELS[self.wheel], self.zero_rule, self.pays)


class VerifyRequest(BaseModel):
    model_config = _example(
        server_seed="0" * 63 + "1", client_seed="betkyo", nonce=1, bets=_BETS, pocket="17"
    )
    server_seed: Annotated[Pasted, Field(min_length=1)]
    client_seed: Pasted = Field(description="Hashed exactly as given.")
    nonce: Count
    scheme: Scheme = "hash-cursor"
    rules: RulesRequest = Field(default_factory=RulesRequest)
    bets: AnyBets = []
    held: AnyBets = Field([], description="Even chances that were en prison before this spin.")
    commitment: Pasted | None = Field(None, description="A claim to test.")
    pocket: AnyPocket | None = Field(None, description="A claim to test.")
    payout: Count | None = Field(None, description="A claim to test.")
