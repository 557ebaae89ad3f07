"""The history filters and the back office, through the client."""

import uuid
from datetime import timedelta

import pytest

from tests.harness.server import OPERATOR_KEY, Server
from thirtysix import Conflict, Denied


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("data")) as running:
        yield running


@pytest.fixture
def operator(connect, server):
    return connect(server.url, operator_key=OPERATOR_KEY)


def test_history_is_filtered_and_one_spin_is_verified(connect, server, ada):
    client = connect(server.url, token=ada.token)
    french = client.spin(ada.id, {"ev:red": 100}, "french")
    client.spin(ada.id, {"n:1": 10})
    round = client.get_current_round("american").number
    kept, gone = (client.place_slip(ada.id, {"dz:1": n}, "american", round) for n in (20, 30))
    client.cancel_slip(ada.id, gone.id)

    assert [spin.id for spin in client.list_spins(ada.id, table="french")] == [french.id]
    assert list(client.list_spins(ada.id, start=french.created_at + timedelta(1))) == []
    assert [e.change for e in client.list_entries(ada.id, type="slip", page_size=1)] == [-30, -20]
    assert [slip.status for slip in client.list_slips(ada.id)] == ["cancelled", "open"]
    assert [slip.id for slip in client.list_slips(ada.id, status="open")] == [kept.id]
    assert client.get_player(ada.id).in_play == 20

    assert client.get_spin_fairness(ada.id, french.id).server_seed is None
    with pytest.raises(Conflict, match="seed_changed"):
        client.rotate_seed(ada.id, commitment="0" * 64)
    client.rotate_seed(ada.id, commitment=french.fairness.commitment)
    assert client.verify(**dict(client.get_spin_fairness(ada.id, french.id))).valid


def test_support_freezes_a_customer_who_is_then_paid_out_and_erased(connect, server, operator):
    name = f"desk-{uuid.uuid4().hex[:8]}"
    credential = operator.create_credential(name, "support")
    support = connect(server.url, token=credential.token)
    assert (support.get_me().name, support.get_me().role) == (name, "support")
    player = operator.create_player(currency="eur", customer=f"auth0|{name}").id
    operator.deposit(player, 500, reference="psp-1")
    operator.deposit(player, 25, kind="adjustment", reason="goodwill")

    assert support.freeze_player(player, "chargeback").players == [player]
    with pytest.raises(Conflict, match="player_frozen"):
        operator.withdraw(player, "all")
    assert [found.frozen for found in support.list_players(search=f"auth0|{name}")] == [True]
    support.unfreeze_player(player, "resolved")
    assert [action.reason for action in support.list_actions(by=name)] == ["resolved", "chargeback"]

    assert operator.withdraw(player, "all").amount == 525
    assert operator.erase_player(player).erased
    assert credential.id in [each.id for each in operator.list_credentials()]
    operator.revoke_credential(credential.id)
    with pytest.raises(Denied):
        support.get_status()


def test_the_feed_goes_on_from_its_cursor_and_agrees_with_the_report(operator, ada):
    operator.spin(ada.id, {"n:7": 100})
    page, entries = operator.read_feed(page_size=3), []
    while page.items:
        entries += page.items
        page = operator.read_feed(page.next, page_size=3)
    today = operator.get_settings().today
    days = list(operator.get_daily_report(start=today - timedelta(1), end=today + timedelta(2)))
    assert sum(day.ggr for day in days) == sum(entry.postings.house for entry in entries) != 0
    operator.deposit(ada.id, 1)
    assert [entry.change for entry in operator.read_feed(page.next).items] == [1]


def test_a_table_is_previewed_set_paused_launched_and_removed(operator):
    settings = {"currency": "USD", "min_stake": 50}
    assert operator.preview_table("salon", settings).change == "added"
    assert operator.set_table("salon", settings).limits.min_stake == 50
    assert operator.pause_all().paused and operator.get_table("salon").paused
    assert not operator.resume_all().paused
    launched = operator.launch("auth0|bo", "USD", table="salon")
    assert f"#player={launched.player}&" in launched.url
    assert list(operator.list_wallet_calls(player=launched.player)) == []
    assert operator.remove_table("salon").change == "removed"
    assert operator.get_status().set_aside == []
