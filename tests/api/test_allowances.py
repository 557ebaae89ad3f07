"""What a token may write with nothing at stake."""

import sys
from datetime import UTC, datetime, timedelta
from itertools import combinations, islice

from tests.harness import server as harness
from tests.harness.effort import effort
from tests.harness.play import Punter, current_round, ok, refused
from thirtysix.api.allowances import Allowances

ALLOWING = """
from thirtysix.api import allowances
from thirtysix.cli import main

allowances.WRITES_A_DAY = %d
main()
"""
WIDE = {f"sp:{a}-{b}": 10 for a, b in islice(combinations(range(37), 2), 500)}


def test_the_allowance_is_20000_writes_and_comes_back_over_a_day():
    allowances = Allowances()
    allowances.charge("p", 19_999, now=0)
    assert allowances.wait("p", now=0.001) == 0
    allowances.charge("p", 1, now=0)
    assert (allowances.wait("p", now=0), allowances.wait("other", now=0)) == (5, 0)
    allowances.charge("p", 9_999, now=43_200)
    assert allowances.wait("p", now=43_200.001) == 0
    # An idle week saves up no more than one day's.
    allowances.charge("p", 20_000, now=7 * 86_400)
    assert allowances.wait("p", now=7 * 86_400) == 5


def test_past_its_allowance_a_token_can_still_play_cancel_retry_and_exclude(
    serve, tmp_path, monkeypatch
):
    writes = effort(2000, 20_000)
    monkeypatch.setattr(harness, "COMMAND", [sys.executable, "-c", ALLOWING % writes])
    server = serve(tmp_path, "[tables]\neuropean = { betting_seconds = 0 }")
    player, round = Punter(server), current_round(server, "european")["number"]
    kept = [ok(player.slip("european", WIDE, round, key))["id"] for key in "abc"]
    cancelled = 0
    while (reply := player.slip("european", WIDE, round)).is_success:
        ok(player.call("DELETE", f"/slips/{reply.json()['id']}"))
        cancelled += 1
        assert cancelled < 400
    # Each counts once, and once more for every ten bets.
    assert cancelled >= writes / 51
    assert refused(reply, 429, "rate_limited")["retry_after"] >= 1

    assert ok(player.slip("european", WIDE, round, "a"))["id"] == kept[0]
    for id in kept:
        ok(player.call("DELETE", f"/slips/{id}"))
    ok(player.spin({"n:1": 10}))
    refused(player.post("/seeds", client_seed="again"), 429, "rate_limited")
    refused(player.post("/limits", daily_loss=5), 429, "rate_limited")
    ok(server.op.post(f"{player.path}/seeds", json={"client_seed": "staff"}))
    Punter(server).rotate()

    def exclude(**length):
        return player.post("/limits", excluded_until=(now + timedelta(**length)).isoformat())

    now = datetime.now(UTC)
    refused(exclude(days=-1), 429, "rate_limited")
    ok(exclude(days=180))
    refused(exclude(days=180, seconds=1), 429, "rate_limited")
    ok(exclude(days=210))
    refused(player.spin({"n:1": 10}), 409, "player_excluded")
