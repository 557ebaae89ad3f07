"""The client against a house that lies, and signs its lies."""

import json
from functools import partial

import httpx
import pytest

from tests.harness.clients import payload_of
from tests.harness.lies import forged_proofs
from tests.harness.play import Punter, current_round, ok, spin_round
from tests.harness.rulebook import sha256
from tests.harness.story import OTHER_VAULT, key_set
from thirtysix import Cheated, Conflict, Error, Unavailable

pytestmark = pytest.mark.parametrize("server", ["sqlite"], indirect=True)

# Whatever the pocket, this pays 360.
EVERY_NUMBER = {f"n:{n}": 10 for n in range(37)}


def caught(reason, call, *args, **named):
    with pytest.raises(Cheated) as cheated:
        call(*args, **named)
    assert cheated.value.reason == reason, cheated.value
    return cheated.value


def forging(house, type, change):
    house.forge = lambda payload: payload["type"] == type and change(payload)


def changing_requests(house, route, **changes):
    def intercept(request):
        if request.method == "POST" and request.url.path.endswith(route):
            return house.relay(request, **changes)
        return None

    house.intercept = intercept


def short_pay(spin):
    spin["bets"][int(spin["pocket"])]["payout"] -= 10
    for name in ("payout", "change", "balance"):
        spin[name] -= 10


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (short_pay, "payout"),
        (lambda spin: spin.update(balance=spin["balance"] - 1), "balance"),
        (lambda spin: spin["fairness"].update(nonce=2), "nonce"),
        (lambda spin: spin["fairness"].update(client_seed="ours"), "client_seed"),
        (lambda spin: spin["fairness"].update(commitment=sha256("ours")), "commitment"),
        (lambda spin: spin["rules"].update(wheel="american"), "reply"),
    ],
)
def test_a_false_spin_raises_as_it_arrives(client, house, ada, change, reason):
    forging(house, "spin", change)
    cheated = caught(reason, client.spin, ada.id, EVERY_NUMBER)
    assert (cheated.seq, payload_of(cheated.receipt)["type"]) == (4, "spin")


def test_a_false_pocket_raises_at_rotation_and_then_no_bet_is_sent(client, house, ada):
    def move_the_ball(spin):
        true, false = int(spin["pocket"]), 3 if spin["pocket"] == "1" else 1
        spin["bets"][true] |= {"result": "lose", "payout": 0}
        spin["bets"][false] |= {"result": "win", "payout": 360}
        spin |= {"pocket": str(false), "color": "red"}

    client.spin(ada.id, EVERY_NUMBER)
    forging(house, "spin", move_the_ball)
    false = client.spin(ada.id, EVERY_NUMBER)
    assert caught("pocket", client.rotate_seed, ada.id).seq == false.seq
    caught("pocket", client.spin, ada.id, EVERY_NUMBER)
    assert len(house.posts("/spins")) == 2


def test_a_seed_other_than_the_one_promised(client, house, ada):
    forging(house, "rotation", lambda entry: entry["seed"].update(commitment=sha256("ours")))
    caught("next_commitment", client.spin, ada.id, EVERY_NUMBER)
    assert house.posts("/spins") == []


@pytest.mark.parametrize(
    ("route", "changes"),
    [
        ("/seeds", {"client_seed": "ours"}),
        ("/spins", {"bets": [{"key": "n:1", "stake": 370}]}),
        ("/spins", {"table": "french"}),
    ],
)
def test_a_faultless_entry_for_another_request(client, house, ada, route, changes):
    changing_requests(house, route, **changes)
    caught("reply", client.spin, ada.id, EVERY_NUMBER)


def test_limits_other_than_those_asked_for(client, house, ada):
    changing_requests(house, "/limits", daily_loss=9999)
    caught("reply", client.set_limits, ada.id, daily_loss=10)


def test_a_seed_changed_after_the_house_saw_the_bets(client, house, ada):
    def intercept(request):
        if request.url.path.endswith("/spins"):
            ada.rotate("hand-picked")
            return house.relay(request, commitment=None)
        return None

    house.intercept = intercept
    caught("commitment", client.spin, ada.id, EVERY_NUMBER)


def test_no_bet_goes_on_a_seed_promised_after_the_house_saw_the_client_seed(client, house, ada):
    house.intercept = lambda request: request.url.path.endswith("/seeds") and not ada.rotate("ours")
    with pytest.raises(Unavailable, match="keeps changing the seed"):
        client.spin(ada.id, EVERY_NUMBER)
    assert house.posts("/spins") == []


def test_a_house_that_dodges_a_bet_by_rotating_gets_no_second_draw(client, house, ada):
    house.intercept = lambda request: request.url.path.endswith("/spins") and not ada.rotate("ours")
    with pytest.raises(Conflict, match="seed_changed"):
        client.spin(ada.id, EVERY_NUMBER)
    assert len(house.posts("/spins")) == 1


def test_a_house_that_dodges_a_bet_it_foresees_is_seen_too(client, ada):
    first = client.spin(ada.id, EVERY_NUMBER, idempotency_key="k")
    ada.rotate("ours")
    assert client.get_player(ada.id).seed.client_seed == "ours"
    assert client.spin(ada.id, EVERY_NUMBER, idempotency_key="k") == first
    with pytest.raises(Conflict, match="seed_changed"):
        client.spin(ada.id, EVERY_NUMBER)
    assert client.spin(ada.id, EVERY_NUMBER).fairness.client_seed != "ours"


def test_an_old_spin_given_for_a_new_one(client, house, ada):
    client.spin(ada.id, EVERY_NUMBER)
    first = house.posts("/spins")[0]
    house.intercept = lambda _request: house.relay(first)
    caught("reply", client.spin, ada.id, EVERY_NUMBER)


def test_history_rewritten(client, house, ada):
    spin = client.spin(ada.id, EVERY_NUMBER)
    del house.told[spin.seq]
    forging(house, "spin", lambda entry: entry.update(table="french"))
    caught("kept_receipt", client.get_spin, ada.id, spin.id)


def test_a_reply_that_differs_from_its_receipt(client, house, ada):
    house.alter = lambda reply: reply.get("type") == "spin" and reply.update(payout=3600)
    caught("reply", client.spin, ada.id, EVERY_NUMBER)


def test_a_reply_with_no_receipt(client, house, ada):
    house.alter = lambda reply: reply.pop("receipt", None)
    caught("malformed", client.spin, ada.id, EVERY_NUMBER)


def test_a_balance_that_no_receipt_supports(client, house, ada):
    house.alter = lambda reply: "held" in reply and reply.update(balance=1)
    caught("reply", client.get_player, ada.id)


def test_another_players_journal(client, house, server, ada):
    journal = Punter(server).get("/journal", after=0)
    house.intercept = lambda r: (
        r.url.path.endswith("/journal") and httpx.Response(200, json=journal)
    )
    caught("player", client.get_player, ada.id)


def test_a_key_other_than_the_pinned_one(connect, server, ada):
    client = connect(server.url, token=ada.token, keys=key_set(OTHER_VAULT))
    caught("unknown_key", client.get_player, ada.id)
    assert b'"format"' in b"".join(client.get_proof(ada.id))
    pinned = connect(server.url, token=ada.token, keys=client.list_signing_keys())
    assert pinned.get_player(ada.id).balance == 100_000


def test_a_later_releases_entry_is_not_called_cheating(client, house, ada):
    forging(house, "deposit", lambda entry: entry.update(type="bonus"))
    with pytest.raises(Error, match="try a later release") as raised:
        client.get_player(ada.id)
    assert not isinstance(raised.value, Cheated)


@pytest.mark.parametrize(
    "change",
    [
        lambda slip: (slip["chain"].update(salt="x"), slip["fairness"].update(client_seed="x")),
        lambda slip: slip["rules"].update(wheel="american"),
        lambda slip: slip["rules"].update(zero_rule="none"),
    ],
    ids=["salt", "wheel", "zero rule"],
)
def test_a_slip_on_terms_other_than_those_published(client, house, server, ada, change):
    forging(house, "slip", change)
    number = current_round(server, "french")["number"]
    caught("round_terms", client.place_slip, ada.id, {"n:1": 10}, "french", number)


def test_a_settled_slip_that_differs_from_its_rounds_receipt(client, house, server, ada):
    slip = ok(ada.slip("french", EVERY_NUMBER))
    spin_round(server, "french")
    house.alter = lambda reply: reply.get("status") == "settled" and reply.update(payout=0)
    caught("reply", client.get_slip, ada.id, slip["id"])


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda round: round.update(pocket="2" if round["pocket"] == "1" else "1"), "pocket"),
        (lambda round: round["fairness"].update(server_seed=sha256("ours")), "commitment"),
        (lambda round: round["fairness"].pop("server_seed"), "commitment"),
    ],
)
def test_a_false_round(client, house, server, change, reason):
    number = spin_round(server, "french")["number"]
    house.alter = change
    caught(reason, client.get_round, "french", number)


def _answer(reply, _request):
    return httpx.Response(200, json=reply)


def test_every_lie_in_a_proof_is_caught_in_a_journal_too(connect, server):
    of_the_file = ("cut", "malformed", "unsupported")
    cases = [c for c in forged_proofs().values() if not (c.kept or c.reason in of_the_file)]
    assert len(cases) > 60
    for case in cases:
        header, *receipts, _end = map(json.loads, case.file.splitlines())
        if case.seq > len(receipts):
            continue
        house = partial(_answer, {"items": receipts, "next": None})
        client = connect(server.url, house, keys=case.keys or header)
        assert caught(case.reason, client.get_player, "ada").seq == case.seq
