"""Every error as an RFC 9457 problem."""

from collections.abc import Mapping, Sequence
from typing import Any

import orjson
from pydantic import ValidationError
from starlette.responses import Response

from thirtysix.rules.bets import MAX_MONEY
from thirtysix.rules.refusals import Code, Fault, InvalidRequest, Refusal

MEDIA_TYPE = "application/problem+json"
MAX_ERRORS = 500

# Each code's status, and what it means.
PROBLEMS: dict[Code, tuple[int, str]] = {
    Code.MALFORMED_JSON: (400, "The body is not JSON, or was not sent as application/json"),
    Code.MALFORMED_HTTP: (400, "The request is not valid HTTP"),
    Code.IDEMPOTENCY_KEY_MISSING: (400, "This route needs an Idempotency-Key header"),
    Code.UNAUTHORIZED: (401, "The bearer token is missing, wrong, expired or revoked"),
    Code.FORBIDDEN: (403, "This token may not do that"),
    Code.NOT_FOUND: (404, "There is no such thing"),
    Code.METHOD_NOT_ALLOWED: (405, "This path does not take that method"),
    Code.REQUEST_TIMEOUT: (408, "The body did not arrive in time"),
    Code.INSUFFICIENT_FUNDS: (409, "The balance does not cover it"),
    Code.PLAYER_EXISTS: (409, "That player id is taken"),
    Code.SEED_CHANGED: (409, "The nonce or commitment is not the one expected"),
    Code.ROUND_CLOSED: (409, "The round is no longer open"),
    Code.CHAIN_CHANGED: (409, "That is not the next chain, or it is already salted"),
    Code.CURRENCY_MISMATCH: (409, "The table plays in another currency"),
    Code.BALANCE_LIMIT: (409, "The balance could pass 2^53-1"),
    Code.TABLE_PAUSED: (409, "The operator has paused the table"),
    Code.PLAYER_EXCLUDED: (409, "The player is excluded"),
    Code.DAILY_LIMIT: (409, "The stake could pass one of the player's daily limits"),
    Code.TOO_SOON: (409, "The player's least time between bets has not passed"),
    Code.PLAYER_FROZEN: (409, "The operator has frozen the player"),
    Code.RULES_CHANGED: (409, "The table's rules are not the ones expected"),
    Code.SET_ASIDE: (409, "A row of the player, table or feed is damaged, and awaits repair"),
    Code.WALLET_REFUSED: (409, "The operator's wallet refused the stake"),
    Code.WALLET_MODE: (409, "That is not for a player whose money is in the operator's wallet"),
    Code.ROUNDS_ONLY: (409, "A beacon table has no private spins"),
    Code.SLIP_FINAL: (409, "A slip at a beacon table cannot be cancelled"),
    Code.BEACON_PENDING: (409, "The round is waiting for its beacon"),
    Code.MONEY_REMAINS: (409, "The customer still has a balance, a stake or a wallet call open"),
    Code.TOO_LARGE: (413, "The body or the headers are over 64 KiB"),
    Code.INVALID_REQUEST: (422, "The request has the faults listed in errors"),
    Code.BELOW_MINIMUM: (422, "A stake is below the table's minimum"),
    Code.ABOVE_MAXIMUM: (422, "The bets are above a maximum"),
    Code.IDEMPOTENCY_CONFLICT: (422, "The Idempotency-Key was used for other content"),
    Code.RATE_LIMITED: (429, "This caller has sent too many requests"),
    Code.INTERNAL: (500, "The service failed"),
    Code.UNAVAILABLE: (503, "Nothing happened: try again"),
    Code.OUTCOME_UNKNOWN: (503, "It may have happened: retry with the same Idempotency-Key"),
    Code.WALLET_UNAVAILABLE: (503, "Nothing was played, and any stake taken will be returned"),
}

# pydantic's error types are its own to rename, so clients get these instead.
_FAULT_CODES = {
    "missing": "missing",
    "extra_forbidden": "unknown_field",
    "too_short": "too_short",
    "string_too_short": "too_short",
    "too_long": "too_long",
    "string_too_long": "too_long",
}
_NOT_AN_OBJECT = ("model_attributes_type", "model_type", "dict_type")


def problem_body(refusal: Refusal) -> dict[str, object]:
    status = PROBLEMS[refusal.code][0]
    body: dict[str, Any] = {
        "type": f"urn:thirtysix:problem:{refusal.code}",
        "title": refusal.code.replace("_", " ").capitalize(),
        "status": status,
        "detail": refusal.detail,
        "code": refusal.code,
        **refusal.facts,
    }
    if (more := len(body.get("errors", ())) - MAX_ERRORS) > 0:
        body |= {"errors": body["errors"][:MAX_ERRORS], "more": more}
    return body


def problem(refusal: Refusal, headers: Mapping[str, str] | None = None) -> Response:
    status = PROBLEMS[refusal.code][0]
    headers = {**(headers or {})}
    if "retry_after" in refusal.facts or status >= 500:
        headers["Retry-After"] = str(refusal.facts.get("retry_after", 1))
    if status == 401:
        headers["WWW-Authenticate"] = "Bearer"
    return Response(orjson.dumps(problem_body(refusal)), status, headers, MEDIA_TYPE)


def internal_problem() -> Response:
    return problem(Refusal(Code.INTERNAL, "the service failed; the log has this X-Request-Id"))


def invalid(errors: Sequence[Mapping[str, Any]], within: str | None = None) -> InvalidRequest:
    """pydantic's validation errors as faults. None of them echoes a value."""
    prefix = [within] if within else []
    refusal = InvalidRequest([_fault(e, *prefix, *e["loc"]) for e in errors[:MAX_ERRORS]])
    if len(errors) > MAX_ERRORS:
        refusal.facts["more"] = len(errors) - MAX_ERRORS
        refusal.detail = f"{refusal.detail.rpartition(' (')[0]} ({len(errors) - 1} more)"
    return refusal


def invalid_body(error: ValidationError) -> InvalidRequest:
    errors = error.errors(include_url=False, include_context=False, include_input=False)
    return invalid(errors, within="body")


def _fault(error: Mapping[str, Any], source: str, *path: str | int) -> Fault:
    steps = path if source == "body" else (source, *path)
    pointer = "".join("/" + str(step).replace("~", "~0").replace("/", "~1") for step in steps)
    code = _FAULT_CODES.get(error["type"], "invalid")
    detail = error["msg"].removeprefix("Value error, ")
    in_bet = len(path) == 3 and path[0] in ("bets", "held")
    if code == "unknown_field":
        detail = "there is no such field: check its spelling"
    elif code == "missing":
        detail = "this is required" if path else "the body must be a JSON object"
    elif in_bet and path[2] == "stake":
        code = "stake_invalid"
        detail = f"a stake is a JSON integer from 1 to {MAX_MONEY}, in minor units: 150 is 1.50"
    elif in_bet and path[2] == "key":
        code, detail = "key_syntax", 'a key is a string, like "n:17" or "sp:16-17"'
    elif error["type"] in _NOT_AN_OBJECT:
        detail = "this must be a JSON object"
    return Fault(pointer, code, detail)
