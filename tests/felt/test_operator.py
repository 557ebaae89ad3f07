"""What the back office does, as a seated player meets it."""

from playwright.sync_api import expect

from tests.harness.play import Punter, ok
from tests.harness.server import SECRET, thirtysix


def test_a_freeze_and_a_stop_to_all_play_are_explained_while_they_last(sit, house):
    seat = sit()
    seat.click("n:17")
    for path, reason, words in [
        (
            f"{seat.player.path}/freeze",
            {"reason": "a test"},
            "The operator has frozen your account",
        ),
        ("/v1/pause", None, "Play is paused"),
    ]:
        ok(house.op.post(path, json=reason))
        try:
            seat.spin()
        finally:
            ok(house.op.request("DELETE", path, json=reason))
        expect(seat.notice).to_contain_text(f"Nothing was staked. {words}")
        expect(seat.play).to_be_disabled()
        seat.refresh()
        expect(seat.notice).not_to_contain_text(words)
    seat.spin()
    assert len(seat.entries("spin")) == 1


def test_a_new_signing_key_is_followed_and_accuses_nobody(sit, serve, site, tmp_path):
    house = serve(tmp_path, cors_origins=site.url)
    seat = sit(player=Punter(house))
    seat.spin("ev:red")
    house.stop()
    new = SECRET[::-1]
    assert thirtysix("rotate-secret", "--data", tmp_path, new_secret=new).returncode == 0
    house.settings["secret"] = new
    house.start()
    seat.player.token = ok(house.op.post(f"{seat.player.path}/tokens"))["token"]
    seat.set_token(seat.player.token)
    seat.ready().spin("ev:red")
    headers = {spin["receipt"].split(".")[0] for spin in seat.entries("spin")}
    assert len(headers) == 2
    expect(seat.page.locator(".shield")).to_have_attribute("data-trust", "checked")
    expect(seat.open("history").locator(".pocket")).to_have_count(2)
