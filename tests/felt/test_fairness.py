"""The felt checks the house. Here the network plays a house that cheats."""

import re

import pytest
from playwright.sync_api import expect

from tests.felt.seat import SLIPS, SPINS, Seat
from tests.harness.play import Punter, rig_rounds, spin_round
from tests.harness.rulebook import pocket_of, sha256
from tests.harness.server import SECRET
from tests.harness.story import OTHER_VAULT, proof_file, receipts_of, sign
from thirtysix.fairness.proof.check import check_proof
from thirtysix.fairness.vault import Vault

HOUSE = Vault(SECRET)
LOST = {"key": "n:17", "stake": 100, "result": "lose", "payout": 0}
ROBBED = {"bets": [LOST], "payout": 0, "change": -100, "balance": 99_900}
MOVED = ROBBED | {"pocket": "2"}


def signed(reply, vault=HOUSE):
    payload = {name: value for name, value in reply.items() if name != "receipt"}
    return payload | {"receipt": sign(payload, vault)}


def tamper(page, url, change):
    def answer(route):
        response = route.fetch()
        route.fulfill(response=response, json=change(response.json()))

    page.route(url, answer)


def expect_failure(seat, words):
    expect(seat.alarm).to_contain_text(f"Check failed: {words}")
    expect(seat.page.locator(".shield")).to_have_attribute("data-trust", "failed")
    assert seat.heard("settled") == []


def test_spins_run_on_the_browsers_seed_and_the_panel_recomputes_them(sit, page):
    seat = sit()
    for _ in range(3):
        seat.spin("ev:red")
    [rotation], spins = seat.entries("rotation"), seat.entries("spin")
    seed = rotation["seed"]
    assert re.fullmatch("[0-9a-f]{32}", seed["client_seed"])
    assert seed["client_seed_source"] == "player"
    assert {spin["fairness"]["client_seed"] for spin in spins} == {seed["client_seed"]}

    seat.button("Fairness").click()
    for shown in (seed["commitment"], seed["next_commitment"], "checked on this visit: 4"):
        expect(seat.panel).to_contain_text(shown)
    page.get_by_label("Your next seed").fill("<i>mine</i> é")
    seat.button("Reveal and check").click()
    expect(seat.panel).to_contain_text("The proof holds. Results recomputed in this browser: 3.")
    server_seed = seat.entries("rotation")[-1]["revealed"]["server_seed"]
    expect(seat.panel).to_contain_text(server_seed)
    expect(seat.panel).to_contain_text("<i>mine</i> é")
    drawn = [re.compile(f"^{pocket_of(server_seed, seed['client_seed'], n)} ") for n in (3, 2, 1)]
    expect(seat.panel.locator("td:last-child")).to_have_text(drawn)

    with page.expect_download() as download:
        seat.button("Download proof").click()
    report = check_proof([download.value.path().read_bytes()])
    assert (report.failure, report.tally.verified, report.tally.house_seeded) == (None, 3, 0)


def test_a_seed_that_this_browser_did_not_pair_is_replaced_before_the_spin(sit):
    seat = sit()
    ours = seat.player.get()["seed"]["client_seed"]
    # The same client seed, on a server seed that came after it.
    seat.player.rotate(ours)
    seat.spin("n:1")
    assert seat.entries("spin")[0]["fairness"]["client_seed"] != ours
    expect(seat.alarm).to_be_empty()


SPIN_LIES = {
    "changed on the way": (lambda spin: spin | MOVED, "a reply differs from its signed receipt"),
    "signed by a stranger": (lambda spin: signed(spin, OTHER_VAULT), "a receipt is not signed"),
    "with no receipt": (lambda spin: spin | {"receipt": None}, "a receipt is not signed"),
    "a win called a loss": (lambda spin: signed(spin | ROBBED), "a payout does not follow"),
    "a win not credited": (
        lambda spin: signed(spin | {"change": -100}),
        "a payout does not follow",
    ),
    "other bets": (
        lambda spin: signed(spin | ROBBED | {"bets": [LOST | {"key": "n:1"}]}),
        "a receipt does not match the bets",
    ),
    "another nonce": (
        lambda spin: signed(spin | {"fairness": spin["fairness"] | {"nonce": 2}}),
        "a seed is not the one that was committed",
    ),
    "a pocket that the wheel lacks": (
        lambda spin: signed(spin | ROBBED | {"pocket": "00"}),
        "a number does not follow",
    ),
}


@pytest.mark.parametrize("lie", SPIN_LIES)
def test_a_tampered_spin_shows_as_a_failure_and_not_as_a_result(sit, page, lie):
    change, words = SPIN_LIES[lie]
    seat = sit()
    seat.rig("17")
    tamper(page, SPINS, change)
    seat.spin("n:17")
    expect_failure(seat, words)
    expect(seat.called).to_be_empty()


def test_a_false_pocket_that_is_signed_and_adds_up_fails_at_the_reveal(sit, page):
    seat = sit()
    seat.rig("17")
    tamper(page, SPINS, lambda spin: signed(spin | MOVED))
    seat.spin("n:17")
    expect(seat.notice).to_contain_text("2 black. No win.")

    def retell(route):
        entries = seat.player.journal()
        payloads = [{k: v for k, v in entry.items() if k != "receipt"} for entry in entries]
        payloads[-2] |= MOVED
        payloads[-1]["balance"] = MOVED["balance"]
        route.fulfill(response=route.fetch(), body=proof_file(receipts_of(payloads, HOUSE), HOUSE))

    seat.button("Fairness").click()
    page.route("**/proof", retell, times=1)
    seat.button("Reveal and check").click()
    expect(seat.panel).to_contain_text("(pocket): the pocket is 2, and its seeds give 17")
    expect(seat.alarm).to_contain_text("Check failed: your proof does not hold.")
    # Nor does the true history pass now, since the browser kept the false receipt.
    seat.button("Reveal and check").click()
    expect(seat.panel).to_contain_text("(kept_receipt)")


def test_a_server_seed_swapped_in_after_the_client_seed_shows_as_a_failure(sit, page):
    swapped = {"commitment": sha256("picked later")}
    tamper(page, "**/seeds", lambda entry: signed(entry | {"seed": entry["seed"] | swapped}))
    seat = sit()
    seat.spin("n:1")
    expect_failure(seat, "a seed is not the one that was committed")
    assert seat.entries("spin") == []


def test_a_round_with_a_false_pocket_shows_as_a_failure(sit, house, page):
    rig_rounds(house, "french", "17")
    seat = sit("french", mode="shared")
    seat.spin("n:17")
    tamper(page, re.compile(r"/rounds/\d+$"), lambda round: round | {"pocket": "2"})
    spin_round(house, "french")
    expect_failure(seat, "a number does not follow from its seeds")


def test_a_slip_on_another_seed_than_the_rounds_shows_as_a_failure(sit, page):
    seat = sit("tight", mode="shared")
    swapped = {"commitment": sha256("picked for these bets")}
    tamper(page, SLIPS, lambda slip: signed(slip | {"fairness": slip["fairness"] | swapped}))
    seat.spin("n:17")
    expect_failure(seat, "a seed is not the one that was committed")


def test_on_plain_http_play_works_and_the_page_says_that_it_cannot_verify(house, page):
    player = Punter(house)
    page.goto(house.url.replace("127.0.0.1", "casino.test"))
    page.get_by_label("Player").fill(player.id)
    page.get_by_label("Token").fill(player.token)
    page.keyboard.press("Enter")
    seat = Seat(page, player).ready()
    expect(page.locator(".caveat")).to_contain_text("cannot verify results: browsers allow")
    expect(page.locator(".shield")).to_have_attribute("data-trust", "unchecked")
    seat.spin("ev:red")
    assert [spin["stake"] for spin in seat.heard("settled")] == [100]
