"""What every group of routes works with."""

from collections.abc import Callable, Iterable, Mapping
from typing import Generic, TypeAlias, TypeVar

import httpx
import orjson
from pydantic import BaseModel

from thirtysix.client.reply_checks import ReplyChecks
from thirtysix.client.steps import Flow, Stream
from thirtysix.client.transport import Call, Json, Transport, read
from thirtysix.receipts.beacons import QUICKNET, BeaconChain
from thirtysix.receipts.flaws import Unreadable
from thirtysix.receipts.keyring import Keyring
from thirtysix.replies import Bet, Rules, SigningKeys
from thirtysix.replies.history import StakedKey
from thirtysix.rules.bets import RawBet

Http = TypeVar("Http", httpx.Client, httpx.AsyncClient)
_Model = TypeVar("_Model", bound=BaseModel)

# Stakes by key, the API's own list, or the bets of an earlier reply.
Bets: TypeAlias = Mapping[str, int] | Iterable[RawBet | Bet]

PAGE_SIZE = 100


def listed(bets: Bets) -> list[RawBet]:
    """As the house will read them, since that is what its reply is held against."""
    if isinstance(bets, Mapping):
        bets = [RawBet(key=key, stake=stake) for key, stake in bets.items()]
    raw = [
        RawBet(key=bet.key, stake=bet.stake) if isinstance(bet, Bet | StakedKey) else bet
        for bet in bets
    ]
    return list(orjson.loads(orjson.dumps(raw)))


class Routes(Generic[Http]):
    def __init__(
        self,
        url: str = "http://127.0.0.1:8036",
        *,
        token: str | None = None,
        operator_key: str | None = None,
        keys: SigningKeys | Mapping[str, object] | None = None,
        check: bool = True,
        retries: int = 5,
        timeout: float = 30,
        http: Http | None = None,
        beacon_chain: Mapping[str, object] | None = None,
    ) -> None:
        """Give a player's or a staff `token`, the `operator_key`, or neither for public routes.

        `keys` pins the house's JWK set, which is otherwise fetched once. With `check` false,
        replies are taken on trust and no seed is picked. Your own `http` is yours to close.
        `beacon_chain` is the `/info` of a drand chain to trust besides quicknet.
        """
        if token is not None and operator_key is not None:
            raise ValueError("give a token or the operator key, not both")
        self._as_operator = operator_key is not None
        self._transport = Transport(url, token or operator_key, retries, timeout)
        self._checks = ReplyChecks(self._transport, _keyring(keys), _chains(beacon_chain), check)
        self._table_rules: dict[str, Rules] = {}
        self._owns_http = http is None
        self._http: Http = http or self._new_http()  # type: ignore[attr-defined]

    def use_token(self, token: str) -> None:
        """Call with this token from now on, and keep all that has been checked so far."""
        self._transport.bearer, self._as_operator = token, False

    def _checked(self, reply: _Model, check: Callable[[_Model], _Model]) -> _Model:
        return check(reply) if self._checks.enabled else reply

    def _list(
        self, model: type[_Model], call: Call, check: Callable[[_Model], _Model] | None = None
    ) -> Stream[_Model]:
        """A list whose items have no receipts."""

        def take(item: Json) -> Flow[_Model]:
            yield from ()
            return self._checked(read(model, item), check) if check else read(model, item)

        return self._transport.items(call, take)


def _keyring(keys: SigningKeys | Mapping[str, object] | None) -> Keyring | None:
    if keys is None:
        return None
    try:
        return Keyring.read(keys.model_dump() if isinstance(keys, SigningKeys) else dict(keys))
    except Unreadable as error:
        raise ValueError(f"keys: {error}") from None


def _chains(info: Mapping[str, object] | None) -> list[BeaconChain]:
    try:
        return (
            [QUICKNET] if info is None else [QUICKNET, BeaconChain.read(orjson.dumps(dict(info)))]
        )
    except Unreadable as error:
        raise ValueError(f"beacon_chain: {error}") from None
