"""Nothing that a token did with an Idempotency-Key blocks the operator."""

import pytest

from tests.harness.play import Punter, bets, current_round, ok, refused


def as_operator(punter, route, key, body):
    return punter.server.op.post(punter.path + route, json=body, headers={"Idempotency-Key": key})


@pytest.mark.parametrize("route", ["/limits", "/seeds", "/spins", "/slips"])
def test_the_operator_may_use_a_key_that_the_token_has_used(server, route):
    round = {"table": "european", "round": current_round(server, "european")["number"]}
    first, second, third = {
        "/limits": [{"daily_loss": most} for most in (9, 8, 7)],
        "/seeds": [{"client_seed": seed} for seed in "abc"],
        "/spins": [{"bets": bets({f"n:{n}": 10})} for n in (1, 2, 3)],
        "/slips": [round | {"bets": bets({f"n:{n}": 10})} for n in (1, 2, 3)],
    }[route]
    punter = Punter(server)
    own = ok(punter.post(route, "1", **first))
    staffs = ok(as_operator(punter, route, "1", second))
    assert staffs["seq"] == own["seq"] + 1
    assert ok(as_operator(punter, route, "1", second)) == staffs
    assert ok(punter.post(route, "1", **first)) == own
    refused(as_operator(punter, route, "1", third), 422, "idempotency_conflict")
    assert punter.get("/journal", idempotency_key="1")["items"] == [staffs, own]


def test_a_limit_that_the_token_once_set_is_set_again_by_the_operator(server):
    punter = Punter(server)
    ok(punter.post("/limits", "1", daily_loss=0))
    ok(as_operator(punter, "/limits", "lift", {"daily_loss": None}))
    ok(as_operator(punter, "/limits", "1", {"daily_loss": 0}))
    assert punter.get()["limits"]["daily_loss"] == 0


def test_the_operators_retry_of_a_tokens_bet_does_not_bet_again(server):
    punter = Punter(server)
    own = ok(punter.spin({"n:1": 10}, "1"))
    assert ok(as_operator(punter, "/spins", "1", {"bets": bets({"n:1": 10})})) == own
    assert "by" not in own
    assert ok(as_operator(punter, "/spins", "2", {"bets": bets({"n:1": 10})}))["by"] == "operator"
