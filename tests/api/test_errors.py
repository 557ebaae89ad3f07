import http.client
import json
import socket

import pytest

from tests.harness.play import Punter, bets, faults, ok, refused

JSON = {"Content-Type": "application/json"}
BAD_BODIES = {
    "cut short": (b'{"bets": [', 400, "malformed_json"),
    "not utf-8": (b'{"bets": "\xff"}', 400, "malformed_json"),
    "a raw nul": (b'{"bets": "\x00"}', 400, "malformed_json"),
    "a lone surrogate": (rb'{"bets": [{"key": "\ud800", "stake": 10}]}', 400, "malformed_json"),
    "nan": (b'{"bets": [{"key": "n:1", "stake": NaN}]}', 400, "malformed_json"),
    "1e999": (b'{"bets": [{"key": "n:1", "stake": 1e999}]}', 400, "malformed_json"),
    "50,000 digits": (b'{"nonce": ' + b"9" * 50_000 + b"}", 400, "malformed_json"),
    "very deep": (b"[" * 30_000 + b"]" * 30_000, 400, "malformed_json"),
    "deep": (b'{"bets": ' + b"[" * 900 + b"]" * 900 + b"}", 422, "invalid_request"),
    "an escaped nul": (rb'{"table": "\u0000", "\u0000": 1}', 422, "invalid_request"),
    "empty": (b"", 422, "invalid_request"),
    "null": (b"null", 422, "invalid_request"),
    "a list": (b"[]", 422, "invalid_request"),
    "too large": (b" " * 65_537, 413, "too_large"),
}


@pytest.mark.parametrize("name", BAD_BODIES)
def test_a_bad_body_gets_a_clear_4xx_on_every_kind_of_route(demo, name):
    body, status, code = BAD_BODIES[name]
    player = Punter(demo)
    for path in (f"{player.path}/spins", f"{player.path}/deposits", "/v1/verify"):
        response = demo.op.post(path, content=body, headers=JSON | {"Idempotency-Key": "k"})
        assert len(refused(response, status, code)["detail"]) < 200
    assert len(player.journal()) == 2


def test_the_body_limit_is_inclusive_and_holds_with_no_content_length(demo):
    player = Punter(demo)
    body = json.dumps({"bets": bets({"n:1": 10})}).encode()
    ok(player.call("POST", "/spins", JSON, content=body.ljust(65_536)))
    ok(player.call("POST", "/spins", JSON, content=iter([b"\xef\xbb\xbf", body[:9], body[9:]])))
    refused(
        player.call("POST", "/spins", JSON, content=iter([b" " * 40_000] * 2)), 413, "too_large"
    )


@pytest.mark.parametrize("headers", [{}, {"Content-Type": "application/x-www-form-urlencoded"}])
def test_a_missing_content_type_is_named(demo, headers):
    response = Punter(demo).call("POST", "/spins", headers, content='{"bets": []}')
    assert "Content-Type: application/json" in refused(response, 400, "malformed_json")["detail"]


def test_every_fault_of_the_form_is_listed(demo):
    player = Punter(demo)
    response = player.post("/spins", bets=[{"key": 17, "stak": 5}, "n:1"], **{"a/b~": 1})
    assert faults(response) == [
        ("/bets/0/key", "key_syntax"),
        ("/bets/0/stake", "missing"),
        ("/bets/0/stak", "unknown_field"),
        ("/bets/1", "invalid"),
        ("/a~1b~0", "unknown_field"),
    ]
    ok(player.post("/spins", bets=bets({"n:1": 10}) * 500))
    assert faults(player.post("/spins", bets=bets({"n:1": 10}) * 501)) == [("/bets", "too_long")]


@pytest.mark.parametrize(
    "path", ["/nope", "/v1/tables/", "/v1/tables/%00/rounds", "/v1/tables/%ff", "/v1/%ed%a0%80"]
)
def test_an_unknown_route_is_a_problem(server, path):
    refused(server.anyone.get(path), 404, "not_found")


def test_a_wrong_method_is_told_all_the_right_ones(demo):
    response = demo.anyone.put("/v1/players/p1/spins")
    refused(response, 405, "method_not_allowed")
    assert response.headers["allow"] == "GET, HEAD, POST"


@pytest.mark.parametrize(
    ("sent", "status", "code"),
    [
        (b"GET /healthz HTTP/1.1\r\nX: a\x00b\r\n\r\n", 400, "malformed_http"),
        (b"GET /v1/tables/a b HTTP/1.1\r\n\r\n", 400, "malformed_http"),
        (b"GET /healthz HTTP/1.1\r\nX: " + b"a" * 65_520, 413, "too_large"),
    ],
    ids=["nul", "space", "endless header"],
)
def test_even_broken_http_gets_a_problem(demo, sent, status, code):
    with socket.create_connection(("127.0.0.1", int(demo.settings["port"]))) as line:
        line.sendall(sent)
        with http.client.HTTPResponse(line) as response:
            response.begin()
            assert response.headers["content-type"] == "application/problem+json"
            assert (response.status, json.load(response)["code"]) == (status, code)
