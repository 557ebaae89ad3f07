"""The wallet's wire format, all of it: the SoftSwiss-compatible API that Beexar publishes.

The spec is `openapi/providers/softswiss/wallet.yaml` in the source distribution of beexar 1.1.0.
"""

import hmac
import re
from typing import Any, Literal, NamedTuple, TypeAlias

import orjson

from thirtysix.rules.bets import MAX_MONEY

Kind: TypeAlias = Literal["balance", "bet", "win", "finish", "rollback"]

PATHS: dict[Kind, str] = {
    "balance": "/balance",
    "bet": "/betwin",
    "win": "/betwin",
    "finish": "/finish",
    "rollback": "/rollback",
}
SHORTEST_CURRENCY = 3
NO_FUNDS, BAD_SIGNATURE, ROLLED_BACK = "100", "403", "409"

_DECIMAL = re.compile(r"(-?)([0-9]{1,30})(?:\.([0-9]{1,30}))?")
# The codes from 500 are the wallet's own failures, after which anything may have happened.
_FIRM_CODE = re.compile(r"(?!5[0-9][0-9]$)[0-9]{1,6}")


class Account(NamedTuple):
    customer: str
    currency: str
    decimals: int
    table: str
    session_id: str | None = None


class Answer(NamedTuple):
    """`refused` means that nothing moved. After `unknown`, something may have, or may yet."""

    outcome: Literal["accepted", "refused", "unknown"]
    balance: int | None = None
    code: str | None = None  # of a refusal
    error: str | None = None  # in our own words: nothing that the wallet wrote is kept or logged


def unknown(error: str) -> Answer:
    return Answer("unknown", error=error)


def headers(secret: bytes, body: bytes) -> dict[str, str]:
    signature = hmac.digest(secret, body, "sha256").hex()
    return {"Content-Type": "application/json", "X-REQUEST-SIGN": signature}


def decimal(amount: int, decimals: int) -> str:
    whole, part = divmod(amount, 10**decimals)
    return f"{whole}.{part:0{decimals}}" if decimals else str(whole)


def balance(account: Account) -> bytes:
    return _body(account, game_id=account.table)


def bet_or_win(
    account: Account, round_id: str, id: str, kind: Literal["bet", "win"], amount: int
) -> bytes:
    """One to a call. A wallet that refused a bet with its win would have seen the result."""
    moved = {"id_provider": id, "type": kind, "amount": decimal(amount, account.decimals)}
    return _body(
        account,
        game_id=account.table,
        round_id=round_id,
        finished=kind == "win",
        transactions=[moved],
    )


def finish(account: Account, round_id: str) -> bytes:
    return _body(account, round_id=round_id)


def rollback(account: Account, round_id: str, id: str, bet_id: str) -> bytes:
    undone = {"id_provider": id, "type": "rollback", "original_id_provider": bet_id}
    return _body(
        account,
        game_id=account.table,
        round_id_provider=round_id,
        finished=True,
        transactions=[undone],
    )


def _body(account: Account, **fields: object) -> bytes:
    content = {"account_id": account.customer, "currency": account.currency, **fields}
    if account.session_id is not None:
        content["session_id"] = account.session_id
    return orjson.dumps(content)


def read(kind: Kind, id: str, decimals: int, status: int, body: bytes) -> Answer:
    """Anything that is not plainly a yes or a no to this very call is `unknown`."""
    if status not in (200, 400):
        return unknown(f"HTTP {status}")
    try:
        reply = orjson.loads(body)
        return _accepted(kind, id, decimals, reply) if status == 200 else _refused(decimals, reply)
    except (ValueError, TypeError, LookupError, AttributeError):
        return unknown(f"HTTP {status} with a body that is not the spec's JSON")


def _accepted(kind: Kind, id: str, decimals: int, reply: Any) -> Answer:
    if kind in ("balance", "finish"):
        return Answer("accepted", _minor_units(reply["balance"], decimals))
    if [moved["id_provider"] for moved in reply["transactions"]] != [id]:
        return unknown("a reply about another transaction")
    return Answer("accepted", _minor_units(reply.get("balance"), decimals))


def _refused(decimals: int, reply: Any) -> Answer:
    meta = reply["meta"]
    if not _FIRM_CODE.fullmatch(code := meta["api_code"]):
        return unknown("HTTP 400 with an api_code that is no refusal")
    return Answer("refused", _minor_units(meta.get("balance"), decimals), code, f"api_code {code}")


def _minor_units(text: object, decimals: int) -> int | None:
    """Without any fraction of a minor unit, which no bet could use."""
    if not isinstance(text, str) or not (number := _DECIMAL.fullmatch(text)):
        return None
    sign, whole, part = number.groups("")
    amount = int(sign + whole + part.ljust(decimals, "0")[:decimals])
    return amount if abs(amount) <= MAX_MONEY else None
