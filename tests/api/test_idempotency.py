import json
import socket
from concurrent.futures import ThreadPoolExecutor

from tests.harness.play import Punter, bets, faults, ok, refused
from tests.harness.server import wait_for


def test_a_repeat_of_equal_json_gets_the_first_reply(server):
    player = Punter(server)
    first = player.spin({"n:1": 10}, 'a "b"')
    headers = {"Idempotency-Key": r'"a \"b\""', "Content-Type": "application/json; charset=utf-8"}
    again = player.call("POST", "/spins", headers, content='{ "bets":[{"stake":10,"key":"n:1"}] }')
    assert (again.status_code, again.content) == (201, first.content)
    assert again.headers["idempotent-replayed"] == "true"
    assert "idempotent-replayed" not in first.headers
    assert player.balance == first.json()["balance"]


def test_a_key_reused_for_other_content_is_refused_before_its_keys_are_read(server):
    player = Punter(server)
    balance = ok(player.spin({"n:1": 10}, "k"))["balance"]
    refused(player.spin({"n:1": 20}, "k"), 422, "idempotency_conflict")
    refused(player.spin({"zz:1": 10}, "k"), 422, "idempotency_conflict")
    assert player.balance == balance


def test_concurrent_repeats_make_one_spin(server):
    player = Punter(server)
    with ThreadPoolExecutor(12) as pool:
        responses = list(pool.map(lambda _: player.spin({"n:1": 10}, "k"), range(12)))
    assert len({(r.status_code, r.content) for r in responses}) == 1
    assert sum("idempotent-replayed" not in r.headers for r in responses) == 1
    assert len(player.get("/spins")["items"]) == 1


def test_each_player_and_route_has_its_own_keys(server):
    for player in (Punter(server), Punter(server)):
        for _ in range(2):
            ok(player.transfer("deposits", 50, "k"))
            ok(player.transfer("withdrawals", 50, "k"))
            ok(player.spin({"n:1": 10}, "k"))
            ok(player.post("/seeds", "k", client_seed="x"))
            ok(player.slip("french", {"n:1": 10}, key="k"))
        types = [entry["type"] for entry in player.journal()[2:]]
        assert types == ["deposit", "withdrawal", "spin", "rotation", "slip"]


def test_a_refusal_is_not_remembered(server):
    player = Punter(server, 0)
    refused(player.spin({"n:1": 10}, "k"), 409, "insufficient_funds")
    ok(player.transfer("deposits", 20))
    assert ok(player.spin({"n:1": 20}, "k"))["stake"] == 20


def test_transfers_need_a_key_of_1_to_255_characters(server):
    player = Punter(server)
    for route in ("deposits", "withdrawals"):
        response = server.op.post(f"{player.path}/{route}", json={"amount": 5})
        refused(response, 400, "idempotency_key_missing")
    ok(player.transfer("deposits", 5, "k" * 255))
    for key, code in (("k" * 256, "too_long"), ('""', "too_short"), ("", "too_short")):
        assert faults(player.spin({"n:1": 10}, key)) == [("/header/Idempotency-Key", code)]


def test_hanging_up_and_retrying_makes_one_spin(server):
    player = Punter(server)
    body = json.dumps({"bets": bets({"n:1": 10})})
    for key, sent in (("whole", body), ("cut short", body[:-5])):
        with socket.create_connection(("127.0.0.1", int(server.settings["port"]))) as line:
            line.sendall(
                f"POST {player.path}/spins HTTP/1.1\r\nHost: x\r\nIdempotency-Key: {key}\r\n"
                f"Authorization: Bearer {player.token}\r\nContent-Type: application/json\r\n"
                f"Content-Length: {len(body)}\r\n\r\n{sent}".encode()
            )
        ok(player.spin({"n:1": 10}, key))
    assert len(wait_for(lambda: player.get("/spins")["items"])) == 2
