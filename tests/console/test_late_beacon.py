"""A round that waits for its beacon shows in the status, the metrics and the console."""

from playwright.sync_api import expect

from tests.console.conftest import Console
from tests.harness.drand import Relay
from tests.harness.play import Punter, gauge, ok
from tests.harness.server import OPERATOR_KEY, wait_for


def test_the_wait_is_shown_until_the_beacon_comes(browser, serve, tmp_path):
    with Relay(tmp_path) as relay:
        tables = "[tables.fair]\nbeacon = true\nbetting_seconds = 0.5\n"
        server = serve(tmp_path / "data", tables, **relay.settings)
        beacon = ok(Punter(server).slip("fair", {"n:1": 10}))["fairness"]["beacon"]["round"]
        relay.stop_short_of(beacon)
        console = Console(browser.new_page(), server)
        console.page.goto(f"{server.url}/console")
        wait_for(lambda: ok(server.op.get("/v1/status"))["rounds"], 60)
        assert gauge(server, "oldest_unsettled_round_seconds", waiting_for="beacon") > 5
        console.sign_in(OPERATOR_KEY)
        expect(console.main).to_contain_text("Round 1 at fair has waited for its beacon")

        relay.release(beacon)
        wait_for(lambda: not ok(server.op.get("/v1/status"))["rounds"])
        console.button("Refresh").click()
        expect(console.main).to_contain_text("Nothing is stuck")
