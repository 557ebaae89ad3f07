"""verifier.html, alone in a folder and with no network."""

import base64
import json
import re
import shutil

import pytest
from playwright.sync_api import expect

from tests.felt.seat import PHONE, serious_violations
from tests.harness.lies import forged_proofs, honest_proofs, long_story
from tests.harness.needs import ROOT, outside_cases
from tests.harness.rulebook import sha256

SEED = "0" * 63 + "1"
# Each does what a user would, many times over in one call, and gives the verdicts as shown.
_VERDICT = """const verdict = (id, act) => new Promise((resolve) => {
    const result = document.getElementById(id);
    const watch = new MutationObserver(() => {
        if (!result.firstChild) return;
        watch.disconnect();
        resolve(result.firstChild.textContent);
    });
    watch.observe(result, {childList: true});
    act();
});"""
CHECK_SPINS = f"""async (cases) => {{
    {_VERDICT}
    const [form, verdicts] = [document.getElementById("spin"), []];
    for (const fields of cases) {{
        form.reset();
        for (const name in fields) if (form[name]) form[name].value = fields[name];
        verdicts.push(await verdict("spin-result", () => form.requestSubmit()));
    }}
    return verdicts;
}}"""
DROP_FILE = f"""({{file, keys, kept}}) => {{
    {_VERDICT}
    document.getElementById("keys").value = keys;
    document.getElementById("kept").value = kept;
    const dataTransfer = new DataTransfer();
    const bytes = Uint8Array.from(atob(file), (character) => character.charCodeAt(0));
    dataTransfer.items.add(new File([bytes], "proof.jsonl"));
    const drop = new DragEvent("drop", {{dataTransfer, bubbles: true}});
    return verdict("proof-result", () => document.body.dispatchEvent(drop));
}}"""
NOTES = {
    "unrevealed": "Spins that wait",
    "house_seeded": "Results on a seed or salt that the house chose",
    "operator_salted": "Rounds on the operator's salt",
    "open_slips": "Slips not yet settled",
    "refunds": "Refunds",
    "reseeds": "Reseeds",
    "rule_changes": "Changes of rules",
}


@pytest.fixture(scope="module")
def verifier(browser, tmp_path_factory):
    copy = tmp_path_factory.mktemp("downloads") / "verifier.html"
    shutil.copy(ROOT / "app/thirtysix/felt/verifier.html", copy)
    page, noise = browser.new_context(offline=True).new_page(), []
    page.on("request", lambda request: noise.append(request.url))
    page.on("console", lambda message: noise.append(message.text))
    page.on("pageerror", lambda error: noise.append(error))
    page.goto(copy.as_uri())
    yield page
    assert noise == [copy.as_uri()]


def drop(page, file, keys=None, kept=None):
    given = {"keys": json.dumps(keys) if keys else "", "kept": kept or ""}
    return page.evaluate(DROP_FILE, {"file": base64.b64encode(file).decode(), **given})


def test_every_vector_from_other_verifiers_matches(verifier):
    cases = outside_cases("fairness.json")
    verdicts = verifier.evaluate(CHECK_SPINS, cases)
    shown = [re.fullmatch(r"✓ Valid: .* give (\d+) \w+\.", verdict) for verdict in verdicts]
    assert [found and found[1] for found in shown] == [case["pocket"] for case in cases]


def test_digests_at_each_pocket_boundary_round_as_doubles_do(verifier):
    cases = outside_cases("rounding.json")
    # No seed is known for these digests, so the browser's HMAC is made to give them.
    give = """(digests) => {
        crypto.subtle.sign = async () =>
            Uint8Array.from(digests.shift().match(/../g), (byte) => parseInt(byte, 16));
    }"""
    verifier.evaluate(give, [case["digest_first_8_bytes"] + "00" * 24 for case in cases])
    verdicts = verifier.evaluate(CHECK_SPINS, [{"server_seed": SEED}] * len(cases))
    verifier.evaluate("delete crypto.subtle.sign")
    assert [verdict.split()[3] for verdict in verdicts] == [case["pocket"] for case in cases]


def test_one_spin_shows_each_step_and_judges_the_claims(verifier):
    verifier.evaluate("document.getElementById('spin').reset()")
    result = verifier.locator("#spin-result")
    fields = {"Server seed": SEED, "Client seed": "betkyo", "Nonce": "4", "Pocket": "0"}
    for label, value in (fields | {"Commitment": sha256(SEED)}).items():
        verifier.get_by_label(label).fill(value)
    verifier.get_by_role("button", name="Check spin").click()
    expect(result).to_contain_text("the commitment and the pocket are right")
    expect(result.locator("code")).to_contain_text(
        [sha256(SEED), "betkyo-4-0", re.compile("^[0-9a-f]{64}$"), "/ 2^64", "× 37), 36) = 0"]
    )
    verifier.get_by_label("Server seed").fill(SEED + "\n")
    expect(result).to_be_empty()
    verifier.get_by_role("button", name="Check spin").click()
    expect(result).to_contain_text("✗ Not valid: the commitment")
    expect(result).to_contain_text("The server seed ends with a newline.")


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"pocket": "0"}, "✗ Not valid: the pocket is wrong. These seeds give 17 black."),
        ({"nonce": "27"}, "These seeds give 36 red."),
        ({"nonce": "1e3"}, "A nonce is a whole number"),
        ({"nonce": str(2**53)}, "A nonce is a whole number"),
        ({"pocket": "37"}, "A pocket is 0 to 36, or 00."),
        ({"server_seed": ""}, "Enter the server seed."),
        ({"server_seed": "a" * 65}, "The server seed is 65 bytes."),
        ({"commitment": SEED}, "The commitment was given as the server seed."),
        ({"commitment": sha256("betkyo")}, "The seeds are swapped"),
    ],
)
def test_a_slip_in_the_form_is_named(verifier, fields, words):
    verifier.evaluate(CHECK_SPINS, [{"server_seed": SEED, "client_seed": "betkyo"} | fields])
    assert words in verifier.text_content("#spin-result")


@pytest.mark.parametrize("name", honest_proofs())
def test_an_honest_proof_passes_with_the_right_counts(verifier, name):
    case = honest_proofs()[name]
    counts, verdict = case.counts, drop(verifier, case.file, kept=case.kept)
    assert verdict.startswith("Valid so far." if counts["unrevealed"] else "✓ Valid.")
    assert f"Entries: {counts['entries']}. " in verdict
    assert f"drawn again: {counts['verified']}." in verdict
    notes = "\n".join(verifier.locator("#proof-result ul li").all_text_contents())
    for count, note in NOTES.items():
        shown = re.search(rf"^{note}.*: (\d+)$", notes, re.MULTILINE)
        assert (int(shown[1]) if shown else 0) == counts[count]


@pytest.mark.parametrize("name", forged_proofs())
def test_a_forged_proof_fails_where_and_why_the_python_checker_says(verifier, name):
    case = forged_proofs()[name]
    verdict = drop(verifier, case.file, case.keys, case.kept)
    assert verdict.startswith(f"✗ Not valid at entry {case.seq} ({case.reason}): "), verdict
    assert verifier.evaluate("document.querySelectorAll('#proof-result li.bad').length") == 1


def test_a_file_is_read_however_it_was_saved_or_else_refused_in_words(verifier):
    file = honest_proofs()["play money"].file
    assert drop(verifier, file.decode().encode("utf-16")).startswith("✓ Valid.")
    for wrong, cause in {
        b"": "the file is empty",
        b"\x89PNG\r\n\x1a\n\xff": "this is not a proof file",
        b'{"format": 2}\n': "its format is new",
    }.items():
        assert drop(verifier, wrong).startswith(f"Cannot check proof.jsonl: {cause}")
    assert "the kept receipt is damaged" in drop(verifier, file, kept="abc.def")


def test_a_chosen_file_leads_to_each_spins_steps_on_any_screen(verifier, tmp_path):
    drop(verifier, b"")
    path = tmp_path / "mine.jsonl"
    path.write_bytes(honest_proofs()["every type of entry"].file)
    verifier.get_by_label("Drop a proof file").set_input_files(path)
    win = re.compile(f"^{long_story().names['win']} european")
    verifier.get_by_role("row", name=win).get_by_role("button").click()
    expect(verifier.locator("#spin-result")).to_contain_text("right. These seeds give 17 black.")
    assert serious_violations(verifier) == []
    verifier.set_viewport_size(PHONE)
    assert verifier.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
