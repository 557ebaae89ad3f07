"""The body of `POST /v1/verify`."""

from typing import Annotated

from pydantic import (
    BaseModel,
    Field,
)

from thirtysix.api.requests.fields import (
    EXAMPLE_BETS,
    AnyBets,
    AnyPocket,
    Count,
    Pasted,
    RulesRequest,
    example,
)
from thirtysix.receipts.draw import Scheme


class VerifyRequest(BaseModel):
    model_config = example(
        server_seed="0" * 63 + "1", client_seed="betkyo", nonce=1, bets=EXAMPLE_BETS, pocket="17"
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
