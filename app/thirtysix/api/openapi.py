"""The OpenAPI document: FastAPI's, completed with each route's callers and errors."""

from collections import defaultdict
from typing import Any

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi

from thirtysix.api.auth import ROLES, Access
from thirtysix.api.problems import MEDIA_TYPE, PROBLEMS, problem_body
from thirtysix.replies import Problem
from thirtysix.rules.refusals import Code, Refusal

_SCHEMES = {
    "operatorKey": "The operator key. It may call everything.",
    "playerToken": "A player's token. It reaches only that player's routes.",
}
_WITH_BODY = [Code.MALFORMED_JSON, Code.REQUEST_TIMEOUT, Code.TOO_LARGE, Code.INVALID_REQUEST]
_RETRY_AFTER = {"Retry-After": {"description": "Seconds.", "schema": {"type": "integer"}}}
_REPLAYED = {
    "Idempotent-Replayed": {
        "description": "Present where this is the first reply again.",
        "schema": {"type": "string", "enum": ["true"]},
    }
}


def document(app: FastAPI) -> dict[str, Any]:
    spec = get_openapi(
        title=app.title, version=app.version, description=app.description, routes=app.routes
    )
    components = spec["components"]
    for unused in ("HTTPValidationError", "ValidationError"):
        del components["schemas"][unused]
    problem = Problem.model_json_schema(ref_template="#/components/schemas/{model}")
    components["schemas"] |= {**problem.pop("$defs"), "Problem": problem}
    components["securitySchemes"] = {
        name: {"type": "http", "scheme": "bearer", "description": text}
        for name, text in _SCHEMES.items()
    }
    components["examples"] = {
        code.value: {"summary": meaning, "value": problem_body(Refusal(code, meaning))}
        for code, (_, meaning) in PROBLEMS.items()
    }
    for methods in spec["paths"].values():
        for method, operation in methods.items():
            _complete(method, operation)
    return spec


def _complete(method: str, operation: dict[str, Any]) -> None:
    access = Access(operation.pop("x-access"))
    roles = ROLES.get(access, ())
    schemes = ["playerToken"] * ("player" in roles) + ["operatorKey"] * bool(roles)
    operation["security"] = [{scheme: []} for scheme in schemes]
    codes = set(map(Code, operation.pop("x-refusals")))
    if access is not Access.PROBE:
        codes |= {Code.UNAUTHORIZED, Code.FORBIDDEN} if roles else {Code.RATE_LIMITED}
    if "player" in roles:
        codes.add(Code.SET_ASIDE)
    codes |= {Code.INTERNAL, Code.UNAVAILABLE}
    responses = operation["responses"]
    responses.pop("422", None)
    if "requestBody" in operation:
        codes.update(_WITH_BODY)
    if method != "get" and (access is not Access.PUBLIC or "201" in responses):
        codes.add(Code.OUTCOME_UNKNOWN)
    for parameter in operation.get("parameters", []):
        schema = parameter["schema"]
        if "anyOf" in schema:  # a query or header can be absent, but never null
            schema |= schema.pop("anyOf")[0]
        if parameter["in"] == "path":
            codes.add(Code.NOT_FOUND)
        if parameter["in"] != "path" or schema["type"] != "string":
            codes.add(Code.INVALID_REQUEST)
        if parameter["name"] == "Idempotency-Key":
            schema |= {"minLength": 1, "maxLength": 255}
            parameter["required"] = Code.IDEMPOTENCY_KEY_MISSING in codes
            codes.add(Code.IDEMPOTENCY_CONFLICT)
            responses["201"]["headers"] = _REPLAYED
    by_status: dict[int, list[Code]] = defaultdict(list)
    for code, (status, _) in PROBLEMS.items():
        if code in codes:
            by_status[status].append(code)
    responses |= {str(status): _response(status, found) for status, found in by_status.items()}


def _response(status: int, codes: list[Code]) -> dict[str, Any]:
    content = {
        "schema": {"$ref": "#/components/schemas/Problem"},
        "examples": {code.value: {"$ref": f"#/components/examples/{code}"} for code in codes},
    }
    response: dict[str, Any] = {
        "description": ", ".join(f"`{code}`" for code in codes),
        "content": {MEDIA_TYPE: content},
    }
    if status >= 429:
        response["headers"] = _RETRY_AFTER
    return response
