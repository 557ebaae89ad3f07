"""What is stuck."""

from datetime import datetime
from typing import Annotated

from pydantic import Field

from thirtysix.replies.base import Reply, one_of


class SetAside(Reply):
    kind: Annotated[str, one_of("player table feed")]
    name: str
    since: datetime
    cause: str


class LateRound(Reply):
    table: str
    number: int
    waiting_for: Annotated[str, one_of("close beacon payment")]
    since: datetime


class Status(Reply):
    rewound: bool = Field(description="The store lost commits, and takes no bets until a reseed.")
    set_aside: list[SetAside] = Field(description="Stopped until `thirtysix repair`. At most 100.")
    rounds: list[LateRound] = Field(description="Due over 5 s ago, and not yet settled.")
