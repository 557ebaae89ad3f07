"""The bodies of accounts, tokens, transfers and limits."""

from typing import Annotated, Self

from pydantic import (
    BaseModel,
    Field,
    model_validator,
)

from thirtysix.api.requests.fields import (
    Amount,
    Count,
    Currency,
    Moment,
    example,
)
from thirtysix.house.player import PLAYER_ID


class PlayerRequest(BaseModel):
    model_config = example(id="p1", currency="EUR")
    id: Annotated[str, Field(pattern=PLAYER_ID)] | None = Field(None, description="Else random.")
    currency: Currency = "EUR"


class DemoPlayerRequest(BaseModel):
    model_config = example()
    currency: Currency | None = Field(None, description="Else that of the first table.")


class TokenRequest(BaseModel):
    model_config = example(expires_in=3600)
    expires_in: int = Field(86_400, ge=1, le=366 * 86_400, description="Seconds.")


class TransferRequest(BaseModel):
    model_config = example(amount=10_000)
    amount: Amount


class LimitsRequest(BaseModel):
    """A field that is left out stays as it is. Null lifts the limit."""

    model_config = example(daily_loss=5000)
    daily_loss: Count | None = None
    daily_stake: Count | None = None
    min_interval_seconds: Annotated[int, Field(ge=0, le=86_400)] | None = None
    excluded_until: Moment | None = None

    @model_validator(mode="after")
    def _changes_something(self) -> Self:
        if not self.model_fields_set:
            raise ValueError(f"name at least one of {', '.join(type(self).model_fields)}")
        return self
