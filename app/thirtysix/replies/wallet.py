"""Launches, and calls to the operator's wallet."""

from datetime import datetime
from typing import Annotated

from pydantic import Field

from thirtysix.replies.base import Money, Reply, one_of


class Launch(Reply):
    player: str = Field(description="The id of the customer's player in this currency.")
    wallet: Annotated[str, one_of("transfer seamless")]
    token: str
    expires_at: datetime
    url: str = Field(description="Opens the felt signed in. The token is in its fragment.")


class WalletCall(Reply):
    id: str = Field(description="As the wallet gets it, in `id_provider`.")
    round_id: str = Field(description="The wager's id, which is also its bet's.")
    player: str
    kind: Annotated[str, one_of("bet win finish rollback")]
    amount: Money
    currency: str
    attempts: int
    state: Annotated[str, one_of("pending owed done declined abandoned review")]
    table: str
    decimals: int
    created_at: datetime
    error: str | None = Field(description="Why the wallet did not take it, at the last attempt.")
