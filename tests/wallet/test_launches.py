import csv
import uuid
from urllib.parse import parse_qs, urlsplit

import pytest

from tests.harness.customers import Customer, calls
from tests.harness.play import faults, ok, refused
from tests.harness.server import bearer


def launch(server, **fields):
    body = {"customer": uuid.uuid4().hex, "currency": "EUR", **fields}
    return server.op.post("/v1/launches", json=body)


def test_the_url_carries_all_in_its_fragment(lite):
    lobby = "https://casino.example/lobby?from=a&b=c d#top"
    launched = ok(launch(lite, table="french", lang="de", lobby_url=lobby, currency="eur"))
    url = urlsplit(launched["url"])
    assert (f"{url.scheme}://{url.netloc}", url.path, url.query) == (lite.url, "/", "")
    assert parse_qs(url.fragment) == {
        "player": [launched["player"]],
        "token": [launched["token"]],
        "table": ["french"],
        "lang": ["de"],
        "lobby": [lobby],
    }
    path = f"/v1/players/{launched['player']}"
    assert ok(lite.anyone.get(path, headers=bearer(launched["token"])))["wallet"] == "seamless"


def test_a_customer_has_one_player_for_each_currency(replicas, meanwhile):
    customer = uuid.uuid4().hex
    racing = [meanwhile(launch, server, customer=customer) for server in replicas * 3]
    [player] = {ok(each.result())["player"] for each in racing}
    in_yen = ok(launch(replicas[0], customer=customer, currency="JPY"))
    assert in_yen["player"] != player
    assert in_yen["url"].endswith("&table=yen")


def test_a_transfer_player_stays_one(lite, demo):
    customer = uuid.uuid4().hex
    made = ok(lite.op.post("/v1/players", json={"customer": customer}))
    launched = ok(launch(lite, customer=customer, table="prison"))
    assert (launched["player"], launched["wallet"]) == (made["id"], "transfer")
    assert ok(launch(demo))["wallet"] == "transfer"


@pytest.mark.parametrize(
    "url",
    ["javascript:alert(1)", "//casino.example", "https://", "https://[", " https://a.example"],
)
def test_the_way_back_is_a_web_address(lite, url):
    assert faults(launch(lite, lobby_url=url)) == [("/lobby_url", "invalid")]


def test_a_launch_that_could_not_be_played_is_refused(lite, wallet):
    refused(launch(lite, table="nowhere"), 404, "not_found")
    refused(launch(lite, table="yen"), 409, "currency_mismatch")
    refused(launch(lite, currency="CHF"), 409, "currency_mismatch")
    refused(launch(lite, table="prison"), 409, "wallet_mode")
    headers = bearer(Customer(lite, wallet).token)
    refused(lite.anyone.post("/v1/launches", headers=headers, json={}), 403, "forbidden")
    refused(lite.anyone.get("/v1/wallet/calls", headers=headers), 403, "forbidden")


def test_calls_are_listed_by_state_player_and_time(linked, wallet):
    customer = Customer(linked, wallet, funds=100)
    customer.rig("18")
    ok(customer.spin({"n:17": 100}))
    customer.settled()
    refused(customer.spin({"n:17": 100}), 409, "insufficient_funds")
    bet, finish, declined = customer.calls()

    def listed(**filters):
        return calls(linked, player=customer.id, **filters)

    assert listed(limit=1) == [bet, finish, declined]
    assert listed(state="done") == listed(to=declined["created_at"]) == [bet, finish]
    assert listed(state="declined") == listed(**{"from": declined["created_at"]}) == [declined]
    assert declined in calls(linked, state="declined")
    assert declined["error"] == "api_code 100"
    text = linked.op.get("/v1/wallet/calls", params={"player": customer.id, "format": "csv"}).text
    assert [*csv.DictReader(text.splitlines())] == [
        {name: "" if value is None else str(value) for name, value in call.items()}
        for call in (declined, finish, bet)
    ]
    assert faults(linked.op.get("/v1/wallet/calls?state=lost")) == [("/query/state", "invalid")]
