"""What every reply is made of."""

from typing import Annotated, Any, Generic, TypeVar

from pydantic import BaseModel, ConfigDict, Field


def one_of(values: str) -> Any:
    return Field(json_schema_extra={"enum": list(values.split())})


Money = Annotated[int, Field(json_schema_extra={"format": "int64"}, examples=[1800])]
Pocket = Annotated[str, Field(examples=["17"])]
Key = Annotated[str, Field(examples=["sp:16-17"])]
Hash = Annotated[str, Field(description="SHA-256 in hex.")]
Color = Annotated[str, one_of("red black green")]
Receipt = Annotated[str, Field(repr=False, description="A JWS. Its key is at `/v1/signing-keys`.")]
WalletBalance = Annotated[
    Money | None, Field(description="A seamless player's, as the wallet says. It is not signed.")
]
_Item = TypeVar("_Item")


class Reply(BaseModel):
    model_config = ConfigDict(frozen=True, extra="allow")


class Page(Reply, Generic[_Item]):
    items: list[_Item]
    next: str | None = Field(description="Pass as `cursor` for the next page. Null on the last.")

    @classmethod
    def model_parametrized_name(cls, params: tuple[Any, ...]) -> str:
        return f"{params[0].__name__}Page"


class Chain(Reply):
    commitment: Hash
    length: int
    first_round: int | None
    salt: str | None
    salt_source: str | None
