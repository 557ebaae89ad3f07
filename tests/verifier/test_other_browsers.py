"""Playing, revealing and the verifier, in Firefox and WebKit."""

from urllib.parse import urlencode

import pytest

from tests.harness import beacon_lies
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


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("downloads") / "verifier.html"
    path.write_bytes(with_library())
    return path


@pytest.fixture
def verifier(other, saved):
    if other.evaluate("() => location.href") != saved.as_uri():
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
    """The lies that turn on the browser's own cryptography, or on how it reads a time."""
    assert drop(verifier, honest_proofs()["play money"].file, key_set()).startswith("✓ Valid.")
    assert "out again: 14." in drop(verifier, honest_proofs()["through Windows"].file)
    for case in (forged_proofs() | beacon_lies.forged()).values():
        if case.reason in ("signature", "beacon", "weak_seed"):
            assert failure_of(verifier, case) == (case.seq, case.reason)


def test_spins_and_beacons_from_elsewhere_match(verifier):
    cases = outside_cases("fairness.json")[::20]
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
    drop(verifier, b"")
    for content, verdict in [(file, "Entries: 4."), (file[:-9], "Not valid at line 6")]:
        path.write_bytes(content)
        verifier.choose("#proof", path)
        assert verifier.find("#proof-result", verdict)
