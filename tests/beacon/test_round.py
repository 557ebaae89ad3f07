"""A beacon table over HTTP, with several relays of which some misbehave."""

import json
import re
from contextlib import ExitStack
from datetime import datetime
from types import SimpleNamespace

import pytest

from tests.beacon.steps import STAKES, check_paid, claims, named, round_of
from tests.conftest import DATABASES, _new_store
from tests.harness.drand import Relay
from tests.harness.own_chain import OwnChain
from tests.harness.play import Punter, current_round, ok, refused, spin_round
from tests.harness.rulebook import sha256
from tests.harness.server import Server, wait_for

TABLES = """
[tables]
fair = { beacon = true, betting_seconds = 600 }
european = { betting_seconds = 0 }
"""


@pytest.fixture(scope="module", params=DATABASES)
def house(request, tmp_path_factory):
    """Its first relay hangs, its second lies, and its third is honest."""
    folder = tmp_path_factory.mktemp("relays")
    with ExitStack() as stack:
        hung, liar, relay = relays = [stack.enter_context(Relay(folder)) for _ in range(3)]
        hung.fault, liar.lie = "hang", OwnChain(secret=37).signature
        liar.release(2**40)
        settings = relay.settings | {"beacon_urls": ",".join(each.url for each in relays)}
        store = _new_store(request, tmp_path_factory)
        server = stack.enter_context(Server(store, TABLES, **settings))
        yield SimpleNamespace(server=server, relay=relay, liar=liar)


def seconds(moment):
    return datetime.fromisoformat(moment).timestamp()


def metric(server, name):
    found = re.search(rf"^{re.escape(name)} (\S+)$", server.op.get("/metrics").text, re.M)
    return float(found[1]) if found else 0


def test_a_round_is_named_sealed_and_then_drawn_by_its_beacon(house):
    server, relay = house.server, house.relay
    assert current_round(server, "fair")["fairness"].keys() == {"scheme", "commitment", "nonce"}
    players = [Punter(server) for _ in range(3)]
    slips = [ok(player.slip("fair", STAKES)) for player in (*players, players[0])]
    first, path = slips[0], f"/v1/tables/fair/rounds/{slips[0]['round']}"
    beacon = first["fairness"]["beacon"]
    assert beacon["chain"] == relay.info["hash"]
    assert seconds(beacon["time"]) == relay.info["genesis_time"] + beacon["round"] - 1
    assert 606 <= seconds(beacon["time"]) - seconds(first["created_at"]) < 607
    assert seconds(beacon["time"]) - seconds(first["closes_at"]) == 6
    assert all(slip["fairness"] == first["fairness"] for slip in slips)
    assert "server_seed" not in json.dumps(round_of(server, first))

    refused(players[0].spin(STAKES, table="fair"), 409, "rounds_only")
    refused(players[0].call("DELETE", f"/slips/{first['id']}"), 409, "slip_final")
    refused(server.op.post(f"{path}/spin"), 409, "beacon_pending")
    refused(server.anyone.get(f"{path}/seal"), 404, "not_found")

    # By the service's clock, ten minutes of betting are left.
    relay.stop_short_of(named(first))
    closed = round_of(server, first, "closed")
    assert closed == current_round(server, "fair")
    assert "pocket" not in closed
    refused(players[1].slip("fair", STAKES, first["round"]), 409, "round_closed")
    refused(players[1].slip("fair", STAKES, first["round"] + 1), 409, "beacon_pending")
    refused(server.op.post(f"{path}/spin"), 409, "beacon_pending")
    hashes = sorted(sha256(slip["receipt"]) for slip in slips)
    assert ok(server.anyone.get(f"{path}/seal")) == {"seal": closed["seal"], "receipts": hashes}
    assert claims(closed["seal"]) == {
        "v": 1,
        "type": "seal",
        "table": "fair",
        "round": first["round"],
        "beacon": beacon,
        "server_seed": closed["server_seed"],
        "slips": 4,
        "digest": sha256("".join(hashes)),
        "prev": None,
    }

    # Meanwhile it shows that it waits, and other tables play on.
    wait_for(lambda: metric(server, 'thirtysix_beacon_wait_seconds{table="fair"}') > 0)
    assert metric(server, 'thirtysix_beacon_requests_total{outcome="false",relay="2"}') > 0
    ok(players[2].slip("european", STAKES))
    assert spin_round(server, "european")["status"] == "settled"

    relay.release(named(first))
    settled = round_of(server, first, "settled")
    for player, slip in zip((*players, players[0]), slips, strict=True):
        entry = check_paid(player, slip, relay.chain.signature(named(first)))
        assert (entry["seal"], entry["fairness"]) == (closed["seal"], settled["fairness"])
    assert ok(server.op.post(f"{path}/spin")) == settled
    wait_for(lambda: metric(server, 'thirtysix_beacon_wait_seconds{table="fair"}') == 0)

    # The next round counts from the beacons, which are ahead of the clock, and links its seal.
    second = ok(players[0].slip("fair", STAKES))
    assert second["fairness"]["commitment"] == closed["server_seed"]
    assert named(second) >= named(first) + 606
    relay.release(named(second))
    assert claims(round_of(server, second, "settled")["seal"])["prev"] == sha256(closed["seal"])


def test_a_beacon_that_was_seen_closes_a_round_though_no_relay_tells_its_latest(house):
    house.relay.has_latest = False
    player = Punter(house.server)
    slip = ok(player.slip("fair", STAKES))
    house.relay.stop_short_of(named(slip))
    round_of(house.server, slip, "closed")
    house.relay.has_latest = True
    house.relay.release(named(slip))
    round_of(house.server, slip, "settled")
    check_paid(player, slip, house.relay.chain.signature(named(slip)))
