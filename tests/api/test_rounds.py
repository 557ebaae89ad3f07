from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.harness.play import (
    Punter,
    bets,
    current_round,
    faults,
    ok,
    refused,
    rig_rounds,
    spin_round,
)
from tests.harness.rulebook import outcome, sha256
from tests.harness.server import wait_for
from thirtysix.replies import Round, Slip


def test_one_pocket_settles_everyone_once(server):
    rig_rounds(server, "european", "17")
    winner, loser = Punter(server, 1000), Punter(server, 1000)
    first = ok(winner.slip("european", {"sp:16-17": 100}))
    second = ok(winner.slip("european", {"dz:2": 50, "n:1": 10}))
    ok(loser.slip("european", {"ev:red": 300}))
    assert (first["status"], first["balance"], second["balance"]) == ("open", 900, 840)
    assert "server_seed" not in first["fairness"]
    assert winner.get(f"/slips/{first['id']}") == first

    round = spin_round(server, "european")
    assert (round["status"], round["pocket"], round["number"]) == ("settled", "17", first["round"])
    assert ok(server.op.post(f"/v1/tables/european/rounds/{round['number']}/spin")) == round
    assert (winner.balance, loser.balance) == (840 + 1800 + 150, 700)
    assert [e["type"] for e in winner.journal()[2:]] == ["slip", "slip", "round"]
    settled = winner.get(f"/slips/{second['id']}")
    assert (settled["status"], settled["stake"], settled["payout"]) == ("settled", 60, 150)
    assert [bet["result"] for bet in settled["bets"]] == ["win", "lose"]
    assert not Slip.model_validate(settled).model_extra
    assert not Round.model_validate(round).model_extra


def test_a_slip_can_be_cancelled_only_while_its_round_is_open(server):
    player = Punter(server, 1000)
    gone, kept = ok(player.slip("french", {"n:1": 100})), ok(player.slip("french", {"n:2": 10}))
    cancelled = ok(player.call("DELETE", f"/slips/{gone['id']}"))
    assert (cancelled["status"], cancelled["balance"]) == ("cancelled", 990)
    number = spin_round(server, "french")["number"]
    assert ok(player.call("DELETE", f"/slips/{gone['id']}")) == cancelled
    assert player.get(f"/slips/{gone['id']}") == cancelled
    assert [slip["id"] for slip in player.journal()[-1]["slips"]] == [kept["id"]]
    refused(player.call("DELETE", f"/slips/{kept['id']}"), 409, "round_closed")
    refused(player.slip("french", {"n:1": 10}, number), 409, "round_closed")
    refused(player.slip("french", {"n:1": 10}, number + 2), 404, "not_found")
    refused(server.op.post(f"/v1/tables/french/rounds/{number + 2}/spin"), 404, "not_found")


@pytest.mark.parametrize(
    ("stakes", "limit"),
    [({"sp:1-2": 60}, "max_stake"), ({"ev:red": 600}, "max_total"), ({"n:1": 80}, "max_payout")],
)
def test_maximums_cover_all_of_a_players_open_slips(server, stakes, limit):
    player = Punter(server)
    first = ok(player.slip("tight", stakes))
    assert refused(player.slip("tight", stakes), 422, "above_maximum")["limit"] == limit
    ok(Punter(server).slip("tight", stakes))
    ok(player.call("DELETE", f"/slips/{first['id']}"))
    ok(player.slip("tight", stakes))


def test_a_slip_is_refused_like_a_spin(server):
    player = Punter(server, 50)
    assert faults(player.slip("european", {})) == [("/bets", "too_short")]
    assert faults(player.slip("european", {"n:00": 10})) == [("/bets/0/key", "key_range")]
    refused(player.slip("european", {"n:1": 9}), 422, "below_minimum")
    refused(player.slip("yen", {"n:1": 10}), 409, "currency_mismatch")
    refused(player.slip("european", {"n:1": 51}), 409, "insufficient_funds")
    refused(player.slip("nowhere", {"n:1": 10}, 1), 404, "not_found")


def test_a_deposit_leaves_room_for_what_an_open_slip_may_win(server):
    rig_rounds(server, "european", "1")
    player = Punter(server, 10)
    ok(player.slip("european", {"n:1": 10}))
    refused(player.transfer("deposits", 2**53 - 360), 409, "balance_limit")
    ok(player.transfer("deposits", 2**53 - 361))
    spin_round(server, "european")
    assert player.balance == 2**53 - 1


def test_the_next_round_decides_a_held_stake_and_a_private_spin_does_not(server):
    rig_rounds(server, "prison", "0", "1")
    player = Punter(server, 1000)
    number = ok(player.slip("prison", {"ev:red": 100, "ev:black": 40}))["round"]
    ok(player.slip("prison", {"ev:red": 10}))
    spin_round(server, "prison")
    assert player.get()["held"] == [
        {"table": "prison", "round": number, "key": "ev:red", "stake": 110},
        {"table": "prison", "round": number, "key": "ev:black", "stake": 40},
    ]
    assert faults(player.spin({}, table="prison")) == [("/bets", "too_short")]
    spin_round(server, "prison")
    entry = player.journal()[-1]
    assert (entry["type"], entry["round"], entry["slips"]) == ("round", number + 1, [])
    assert [(bet["result"], bet["payout"]) for bet in entry["released"]] == [
        ("freed", 110),
        ("lose", 0),
    ]
    assert (player.balance, player.get()["held"]) == (960, [])


def test_the_clock_starts_with_the_first_slip_or_at_once_for_held_stakes(server):
    rig_rounds(server, "clocked", "0", "1")
    player = Punter(server, 1000)
    assert current_round(server, "clocked")["closes_at"] is None
    number = ok(player.slip("clocked", {"ev:red": 100}))["round"]
    assert ok(server.anyone.get(f"/v1/tables/clocked/rounds/{number}"))["closes_at"]
    wait_for(lambda: player.balance == 1000)
    waiting = current_round(server, "clocked")
    assert (waiting["number"], waiting["closes_at"]) == (number + 2, None)


def test_past_rounds_form_a_chain_and_each_checks_out(server):
    for _ in range(4):
        spin_round(server, "american")
    page = ok(server.anyone.get("/v1/tables/american/rounds?limit=4"))
    current, *past = page["items"]
    assert (current["status"], current.get("pocket")) == ("open", None)
    assert "server_seed" not in current["fairness"]
    for later, round in zip(page["items"], past, strict=False):
        assert later["fairness"]["commitment"] == round["fairness"]["server_seed"]
        assert round["fairness"]["nonce"] == round["number"] == later["number"] - 1
        claim = round["fairness"] | {"rules": round["rules"], "pocket": round["pocket"]}
        assert ok(server.anyone.post("/v1/verify", json=claim))["valid"] is True
    older = ok(server.anyone.get(f"/v1/tables/american/rounds?cursor={page['next']}"))
    assert older["items"][0]["number"] == past[-1]["number"] - 1


def test_the_operator_salts_the_next_chain_once(server):
    path = "/v1/tables/half-back/chains"
    upcoming, active = ok(server.anyone.get(path))["items"][:2]
    assert (upcoming["salt"], upcoming["first_round"]) == (None, None)
    salt = {"salt": "beacon-value", "salt_source": "a public beacon"}
    wrong = server.op.post(path, json=salt | {"commitment": active["commitment"]})
    refused(wrong, 409, "chain_changed")
    before = current_round(server, "half-back")
    salt["commitment"] = upcoming["commitment"]
    assert ok(server.op.post(path, json=salt))["first_round"] == before["number"] + 1
    refused(server.op.post(path, json=salt), 409, "chain_changed")
    assert spin_round(server, "half-back")["fairness"]["client_seed"] == active["salt"]
    first = spin_round(server, "half-back")["fairness"]
    assert (sha256(first["server_seed"]), first["client_seed"]) == (
        salt["commitment"],
        salt["salt"],
    )
    newest, salted = ok(server.anyone.get(path))["items"][:2]
    assert (newest["salt"], salted["salt_source"]) == (None, "a public beacon")


def test_slips_and_cancellations_that_race_the_close_count_in_full_or_not_at_all(server):
    stakes = {"ev:red": 100, "col:2": 50}
    players = [Punter(server) for _ in range(8)]
    number = current_round(server, "european")["number"]

    def play_until_closed(player):
        standing = 0
        for turn in range(300):
            placed = player.slip("european", stakes, number)
            if placed.is_error:
                refused(placed, 409, "round_closed")
                break
            standing += 1
            if turn % 2:
                cancelled = player.call("DELETE", f"/slips/{placed.json()['id']}")
                standing -= cancelled.is_success
                assert cancelled.is_success or refused(cancelled, 409, "round_closed")
        return standing

    with ThreadPoolExecutor(len(players)) as pool:
        playing = pool.map(play_until_closed, players)
        wait_for(lambda: len(players[-1].journal()) > 6)
        pocket = spin_round(server, "european")["pocket"]
        gain = sum(outcome(bet["key"], bet["stake"], pocket)[1] for bet in bets(stakes)) - 150
        assert [100_000 + standing * gain for standing in playing] == [p.balance for p in players]
