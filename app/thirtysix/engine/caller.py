"""Who is asking. Every change names its caller, so nothing is granted by leaving one out."""

import hmac
from typing import Literal, NamedTuple, TypeAlias

from thirtysix.house.player import Actor, Player
from thirtysix.receipts import payloads
from thirtysix.rules.refusals import Code, Refusal

Role: TypeAlias = Literal["player", "viewer", "support", "backend", "admin"]


class Caller(NamedTuple):
    name: str  # of a credential, or the id of a player
    role: Role
    token_epoch: str = ""  # a player's token is good only while this is the player's too

    @property
    def actor(self) -> Actor:
        """All that a receipt says of its caller."""
        return "player" if self.role == "player" else "operator"

    @property
    def origin(self) -> payloads.Origin:
        return {} if self.role == "player" else {"by": "operator"}

    def check_not_revoked(self, player: Player | None) -> None:
        if self.role == "player" and not (
            player and hmac.compare_digest(player.token_epoch, self.token_epoch)
        ):
            detail = "this token was revoked: ask the operator for a new one"
            raise Refusal(Code.UNAUTHORIZED, detail)


OPERATOR = Caller("operator", "admin")
COMMAND = Caller("command", "admin")  # the command line, a start included
HOUSE = Caller("house", "admin")  # the service's own tasks
# No credential may have one of these names.
RESERVED_NAMES = ("player", OPERATOR.name, COMMAND.name, HOUSE.name)
