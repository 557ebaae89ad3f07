"""verifier.html with the library that checks beacons, saved to disk and with no network."""

import json

import pytest
from playwright.sync_api import expect

from tests.harness import beacon_lies
from tests.harness.beacon_lies import CHAIN, SEED, BeaconStory
from tests.harness.needs import outside_cases
from tests.harness.own_chain import respellings
from tests.harness.rulebook import pocket_of
from tests.harness.story import key_set
from tests.verifier.driving import CHECK_SPINS, beacon_fields, drop, failure_of, with_library

FORGED = beacon_lies.forged()


@pytest.fixture(scope="module")
def verifier(browser, tmp_path_factory):
    copy = tmp_path_factory.mktemp("downloads") / "verifier.html"
    copy.write_bytes(with_library())
    page = browser.new_context(offline=True, locale="en-US").new_page()
    page.goto(copy.as_uri())
    assert page.workers == []
    yield page
    assert len(page.workers) <= 1


@pytest.fixture(scope="module")
def drand():
    return outside_cases("drand.json")


def test_each_recorded_beacon_holds_and_gives_its_pocket(verifier, drand):
    verdicts = verifier.evaluate(CHECK_SPINS, [beacon_fields(b, SEED) for b in drand["beacons"]])
    for beacon, verdict in zip(drand["beacons"], verdicts, strict=True):
        pocket = pocket_of(SEED, beacon["randomness"], 1)
        assert verdict.startswith(f"✓ Valid. These seeds give {pocket} ")
        assert "a true one of drand’s public network" in verdict
    assert len(verifier.workers) == 1


def test_the_forgery_and_every_other_spelling_are_refused(verifier, drand):
    false = [*drand["forgeries"], drand["beacons"][0] | {"round": 2}]
    for beacon in drand["beacons"]:
        spellings = respellings(beacon["signature"])[:-3]
        false += [beacon | {"signature": spelling} for spelling in spellings]
    for verdict in verifier.evaluate(CHECK_SPINS, [beacon_fields(b, SEED) for b in false]):
        assert verdict.startswith("✗ Not valid.")
        assert "not that beacon’s signature" in verdict


def test_a_round_on_quicknet_is_green_and_leads_to_its_steps(verifier, drand):
    beacon = drand["beacons"][-1]
    story = BeaconStory(drand["info"], beacon["round"]).settle(beacon["signature"])
    assert drop(verifier, story.file, key_set()).startswith("✓ Valid.")
    expect(verifier.locator(".notes")).to_contain_text("a beacon whose signature holds: 1")
    verifier.get_by_role("button", name="Show").click()
    expect(verifier.locator("#spin-result")).to_contain_text(beacon["randomness"])
    expect(verifier.locator("#spin-result .good")).to_contain_text("a true one")
    expect(verifier.get_by_label("Client seed")).to_be_hidden()


def test_another_chain_never_passes_for_quicknet(verifier, drand):
    file = BeaconStory().settle().file
    verdict = drop(verifier, file, key_set(), chain=CHAIN.info)
    assert verdict.startswith("Not fully checked. The beacon is true for the beacon chain that you")
    passed_off = CHAIN.info | {"hash": drand["info"]["hash"]}
    assert "not the one that its hash names" in drop(verifier, file, chain=passed_off)
    assert "Add the house’s keys" in drop(verifier, json.dumps(CHAIN.info).encode())
    assert json.loads(verifier.input_value("#chain")) == CHAIN.info


@pytest.mark.parametrize("name", FORGED)
def test_a_signed_lie_fails_where_and_why_the_python_checker_says(verifier, name):
    case = FORGED[name]
    assert failure_of(verifier, case) == (case.seq, case.reason)
