"""The bodies of credentials, freezes and table changes."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, Field

from thirtysix.api.requests.fields import example, plain_text
from thirtysix.api.requests.players import Reason
from thirtysix.engine.caller import RESERVED_NAMES
from thirtysix.rules.tables import Table


def _not_reserved(name: str) -> str:
    if name.casefold() in RESERVED_NAMES:
        raise ValueError(f"the action log and the feed use {', '.join(RESERVED_NAMES)} themselves")
    return name


class CredentialRequest(BaseModel):
    model_config = example(name="night-shift", role="support")
    name: Annotated[
        str,
        Field(min_length=1, max_length=64, description="The action log and the feed show it."),
        AfterValidator(plain_text),
        AfterValidator(_not_reserved),
    ]
    role: Literal["viewer", "support", "backend", "admin"]
    expires_in: Annotated[int, Field(ge=1, le=3660 * 86_400)] | None = Field(
        None, description="Seconds. Else it is good until it is revoked."
    )


class FreezeRequest(BaseModel):
    model_config = example(reason="Chargeback under review")
    reason: Reason


class UnfreezeRequest(BaseModel):
    model_config = example(reason="Chargeback withdrawn")
    reason: Reason | None = None


class TableRequest(Table):
    """All of a table's settings, named as in a tables file. One left out has its default."""

    model_config = example(name="High rollers", min_stake=1000)


class PreviewRequest(BaseModel):
    model_config = example(settings={"name": "High rollers", "min_stake": 1000})
    settings: TableRequest | None = Field(description="Null for the table's removal.")
