"""What the client checks at a beacon table."""

import time
from types import SimpleNamespace

import pytest

from tests.harness.drand import BEACON_TABLE, Relay
from tests.harness.play import ok
from tests.harness.server import Server, wait_for
from thirtysix import Cheated, Error
from thirtysix.client import expectations


@pytest.fixture(scope="module")
def relay(tmp_path_factory):
    with Relay(tmp_path_factory.mktemp("relay")) as running:
        yield running


@pytest.fixture(scope="module")
def server(relay, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("data"), BEACON_TABLE, **relay.settings) as running:
        yield running


@pytest.fixture
def client(connect, server, house, ada, relay):
    return connect(server.url, house, token=ada.token, beacon_chain=relay.info)


def play(client, ada, relay):
    round = client.get_current_round("fair").number
    slip = client.place_slip(ada.id, {"ev:red": 100}, "fair", round)
    relay.release(slip.fairness.beacon.round)
    route = f"/v1/tables/fair/rounds/{round}"
    wait_for(lambda: ok(ada.server.anyone.get(route))["status"] == "settled")
    return slip


def test_an_honest_round_passes_only_under_a_chain_that_is_trusted(client, connect, ada, relay):
    slip = play(client, ada, relay)
    settled, round = client.get_slip(ada.id, slip.id), client.get_round("fair", slip.round)
    assert (settled.status, settled.pocket) == ("settled", round.pocket)
    assert len(client.get_seal("fair", slip.round).receipts) == 1
    seed, beacon = round.fairness.server_seed, round.fairness.beacon
    verdict = client.verify(seed, None, slip.round, scheme="beacon", beacon=beacon)
    assert verdict.pocket == round.pocket

    stranger = connect(ada.server.url, token=ada.token)
    for look in (
        lambda: stranger.get_round("fair", slip.round),
        lambda: stranger.get_player(ada.id),
    ):
        with pytest.raises(Error, match="beacon_chain"):
            look()


def test_a_seal_without_the_players_slip_is_caught(client, house, ada, relay):
    slip = play(client, ada, relay)
    house.alter = lambda reply: reply.update(receipts=["0" * 64]) if "receipts" in reply else None
    with pytest.raises(Cheated) as caught:
        client.get_slip(ada.id, slip.id)
    assert caught.value.reason == "seal"


def test_a_round_that_shows_another_beacons_signature_is_caught(client, house, ada, relay):
    slip = play(client, ada, relay)
    other = relay.chain.signature(slip.fairness.beacon.round - 1)
    house.alter = lambda reply: reply["fairness"]["beacon"].update(signature=other)
    with pytest.raises(Cheated) as caught:
        client.get_round("fair", slip.round)
    assert caught.value.reason == "beacon"


def test_a_receipt_that_comes_after_its_beacon_is_flagged(client, ada, relay, monkeypatch):
    monkeypatch.setattr(expectations, "time", SimpleNamespace(time=lambda: time.time() + 86_400))
    with pytest.warns(UserWarning, match="may have known the result"):
        play(client, ada, relay)
