"""Playing, revealing and the verifier, in Firefox and WebKit."""

from urllib.parse import urlencode

import pytest

from tests.harness import beacon_lies, seamless_lies
from tests.harness.lies import forged_proofs, honest_proofs
from tests.harness.needs import outside_cases
from tests.harness.play import Punter
from tests.harness.rulebook import pocket_of
from tests.harness.server import wait_for
from tests.harness.story import key_set
from tests.verifier import other_browsers
from tests.verifier.driving import CHECK_SPINS, beacon_fields, drop, failure_of, with_library


@pytest.fixture(scope="module", params=["firefox", "webkit"])
def other(request, tmp_path_factory):
    with getattr(other_browsers, request.param)(tmp_path_factory.mktemp(request.param)) as browser:
        yield browser


@pytest.fixture
def verifier(other, tmp_path):
    saved = tmp_path / "verifier.html"
    saved.write_bytes(with_library())
    other.goto(saved.as_uri())
    other.find("#spin-title", "One spin")
    return other


def test_a_player_spins_reveals_and_opens_the_spin_in_the_verifier(other, demo):
    ada = Punter(demo)
    seat = {"player": ada.id, "token": ada.token, "table": "european"}
    other.goto(f"{demo.url}/#{urlencode(seat)}")
    other.find('.table[data-busy="false"]')
    other.click('[data-key="n:17"]')
    other.click(".play")
    [spin] = wait_for(lambda: ada.get("/spins")["items"], other_browsers.PATIENCE)
    assert [bet["key"] for bet in spin["bets"]] == ["n:17"]
    assert other.find(".called", spin["pocket"])
    assert other.find(".balance", f"{spin['balance'] / 100:,.2f}")

    for step in ('[data-panel="history"]', ".entry summary", "button.check", "button.reveal"):
        other.click(step)
    link = other.read("a.in-verifier", "href")
    assert other.find('.shield[data-trust="checked"]')
    other.goto(link)
    assert other.find("#spin-result .good", f"These seeds give {spin['pocket']} ")


def test_proofs_get_pythons_verdicts(verifier):
    """One lie for each reason, and all that turn on the browser's own Ed25519."""
    assert drop(verifier, honest_proofs()["play money"].file, key_set()).startswith("✓ Valid.")
    assert "out again: 14." in drop(verifier, honest_proofs()["through Windows"].file)
    forged = forged_proofs() | seamless_lies.forged() | beacon_lies.forged()
    chosen = {name if c.reason == "signature" else c.reason: c for name, c in forged.items()}
    for case in chosen.values():
        assert failure_of(verifier, case) == (case.seq, case.reason)


def test_spins_and_beacons_from_elsewhere_match(verifier):
    cases = outside_cases("fairness.json")
    for case, verdict in zip(cases, verifier.evaluate(CHECK_SPINS, cases), strict=True):
        assert verdict.startswith(f"✓ Valid. These seeds give {case['pocket']} ")
    drand, seed = outside_cases("drand.json"), beacon_lies.SEED
    beacons = [drand["beacons"][-1], *drand["forgeries"]]
    true, forged = verifier.evaluate(CHECK_SPINS, [beacon_fields(b, seed) for b in beacons])
    pocket = pocket_of(seed, beacons[0]["randomness"], 1)
    assert true.startswith(f"✓ Valid. These seeds give {pocket} ")
    assert forged.startswith("✗ Not valid.")


def test_a_file_that_is_edited_and_chosen_again_is_checked_again(verifier, tmp_path):
    path, file = tmp_path / "proof.jsonl", honest_proofs()["play money"].file
    for content, verdict in [(file, "Entries: 4."), (file[:-9], "Not valid at line 6")]:
        path.write_bytes(content)
        verifier.choose("#proof", path)
        assert verifier.find("#proof-result", verdict)
