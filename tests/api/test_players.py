import uuid
from collections import defaultdict

import pytest

from tests.harness.play import Punter, faults, ok, refused
from tests.harness.server import bearer, wait_for


def test_a_new_player_is_empty_and_its_id_is_taken(server):
    name = f"a.b@c_{uuid.uuid4()}"
    player = Punter(server, 0, id=name, currency="JPY").get()
    assert [player[field] for field in ("id", "currency", "balance", "held")] == [
        name,
        "JPY",
        0,
        [],
    ]
    refused(server.op.post("/v1/players", json={"id": name}), 409, "player_exists")
    assert ok(server.op.post("/v1/players"))["currency"] == "EUR"
    for bad in ("", "-a", "a b", "a/b", "a" * 65, "a\n", "é"):
        assert faults(server.op.post("/v1/players", json={"id": bad})) == [("/id", "invalid")]


def test_money_goes_in_and_out(server):
    player = Punter(server, 500)
    withdrawal = ok(player.transfer("withdrawals", 200))
    assert [withdrawal[field] for field in ("amount", "change", "balance")] == [200, -200, 300]
    refused(player.transfer("withdrawals", 301), 409, "insufficient_funds")
    for amount in (0, -5, "5", 1.5):
        assert faults(player.transfer("deposits", amount)) == [("/amount", "invalid")]
    assert ok(player.transfer("withdrawals", 300))["balance"] == 0


def test_each_route_admits_only_those_that_the_spec_names(server):
    own, other = Punter(server), Punter(server)
    for template, methods in ok(server.anyone.get("/openapi.json"))["paths"].items():
        for method, operation in methods.items():

            def status(player, token=None, template=template, method=method):
                path = template.format_map(defaultdict(lambda: 10**9, player=player, table="yen"))
                headers = bearer(token) if token else {}
                return server.anyone.request(method, path, headers=headers).status_code

            schemes = {name for scheme in operation["security"] for name in scheme}
            assert schemes or "/players/" not in template
            if schemes:
                assert status(own.id) == status(own.id, own.token + "x") == 401, template
                assert status(other.id, own.token) == status("nobody", own.token) == 403, template
                assert (status(own.id, own.token) == 403) == ("playerToken" not in schemes)


def test_a_player_cannot_pay_themselves(server):
    player = Punter(server, 0)
    for route in ("/deposits", "/withdrawals", "/tokens"):
        refused(player.post(route, "key", amount=5), 403, "forbidden")


def test_revoking_ends_every_token_even_for_a_replay(server):
    player = Punter(server)
    second = ok(server.op.post(f"{player.path}/tokens"))["token"]
    ok(player.spin({"n:1": 10}, "once"))
    ok(server.anyone.get(player.path, headers=bearer(second)))
    ok(server.op.delete(f"{player.path}/tokens"))
    refused(server.anyone.get(player.path, headers=bearer(second)), 401, "unauthorized")
    for response in (player.spin({"n:1": 10}, "once"), player.spin({"n:1": -1})):
        refused(response, 401, "unauthorized")
        assert response.headers["www-authenticate"] == "Bearer"
    player.token = ok(server.op.post(f"{player.path}/tokens"))["token"]
    ok(player.spin({"n:1": 10}))


def test_a_token_expires(server):
    player = Punter(server)
    player.token = ok(server.op.post(f"{player.path}/tokens", json={"expires_in": 1}))["token"]
    wait_for(lambda: player.call("GET").status_code == 401)
    assert "expired" in refused(player.spin({"n:1": 10}), 401, "unauthorized")["detail"]


@pytest.mark.parametrize("path", ["", "/spins", "/seeds", "/journal", "/proof", "/spins/1"])
def test_the_operator_is_told_of_an_unknown_player(server, path):
    for player in ("nobody", "a%00b"):
        refused(server.op.get(f"/v1/players/{player}{path}"), 404, "not_found")


def test_demo_players_exist_only_in_a_demo(server, demo):
    refused(server.anyone.post("/v1/demo/players"), 404, "not_found")
    created = ok(demo.anyone.post("/v1/demo/players"))
    player = ok(demo.anyone.get(f"/v1/players/{created['id']}", headers=bearer(created["token"])))
    assert (player["balance"], created["balance"], created["demo"]) == (1_000_000, 1_000_000, True)


def every_page(player, path, **params):
    pages = [player.get(path, **params)]
    while pages[-1]["next"]:
        pages.append(player.get(path, **params | {"cursor": pages[-1]["next"]}))
    return [[item["seq"] for item in page["items"]] for page in pages]


def test_history_comes_in_pages(server):
    player = Punter(server)
    for turn in range(4):
        ok(player.spin({"n:1": 10}, f"spin {turn}"))
    ok(player.transfer("deposits", 5, "spin 2"))
    assert every_page(player, "/spins", limit=2) == [[6, 5], [4, 3]]
    assert every_page(player, "/journal", limit=3) == [[7, 6, 5], [4, 3, 2], [1]]
    assert every_page(player, "/journal", after=2, limit=3) == [[3, 4, 5], [6, 7]]
    assert every_page(player, "/journal", idempotency_key="spin 2", limit=1) == [[7], [5]]
    assert every_page(player, "/journal", idempotency_key="never") == [[]]
    balance = 0
    for entry in player.journal():
        balance += entry["change"]
        assert entry["balance"] == balance
    for params in ({"limit": 0}, {"limit": 1001}, {"cursor": "x"}, {"after": 2**64}):
        [(pointer, _)] = faults(player.call("GET", "/journal", params=params))
        assert pointer == f"/query/{next(iter(params))}"


def test_a_spin_is_found_only_under_its_own_player_and_whole_id(server):
    player, other = Punter(server), Punter(server)
    spin_id = ok(player.spin({"n:1": 10}))["id"]
    ok(other.spin({"n:1": 10}))
    refused(other.call("GET", f"/spins/{spin_id}"), 404, "not_found")
    refused(player.call("GET", f"/slips/{spin_id}"), 404, "not_found")
    refused(player.call("GET", "/spins/" + "9" * 5000), 404, "not_found")
