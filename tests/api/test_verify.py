import json

import pytest

from tests.harness.needs import outside_cases
from tests.harness.own_chain import OwnChain
from tests.harness.play import bets, faults, ok, refused
from tests.harness.rulebook import pocket_of, sha256

SEED = "0" * 63 + "1"
COMMITMENT = sha256(SEED)


@pytest.fixture
def verify(demo):
    known = {"server_seed": SEED, "client_seed": "betkyo", "nonce": 1}
    return lambda **fields: demo.anyone.post("/v1/verify", json=known | fields)


def test_with_no_claim_it_shows_its_working(verify):
    verdict = ok(verify(bets=bets({"sp:17-16": 100, "dz:1": 50})))
    assert (verdict["pocket"], verdict["color"], verdict["payout"]) == ("17", "black", 1800)
    assert (verdict["valid"], verdict["failed"], verdict["hints"]) == (None, [], [])
    assert verdict["commitment"] == COMMITMENT
    assert verdict["steps"]["message"] == "betkyo-1-0"
    assert verdict["steps"]["u"] == int(verdict["steps"]["digest"][:16], 16) / 2**64


@pytest.mark.parametrize(
    ("nonce", "key", "payout"), [(4, "ev:even", 0), (4, "n:0", 360), (27, "n:36", 360)]
)
def test_both_ends_of_the_wheel(verify, nonce, key, payout):
    assert ok(verify(nonce=nonce, bets=bets({key: 10})))["payout"] == payout


def test_zero_is_a_value_like_any_other(verify):
    assert ok(verify(pocket=0))["failed"] == ["pocket"]
    assert ok(verify(nonce=4, pocket=0))["valid"] is True
    assert ok(verify(nonce=0))["pocket"] == pocket_of(SEED, "betkyo", 0)
    assert ok(verify(bets=bets({"n:17": 10}), payout=0))["failed"] == ["payout"]


def test_false_claims_are_named_in_a_200(verify):
    verdict = ok(verify(commitment="0" * 64, pocket="17", payout=5))
    assert (verdict["valid"], verdict["failed"]) == (False, ["commitment", "payout"])
    assert ok(verify(commitment=COMMITMENT.upper(), pocket="17"))["valid"] is True


def test_rules_and_held_stakes_count(verify):
    rules = {"zero_rule": "en-prison", "pays": {"n": 35}}
    verdict = ok(verify(rules=rules, bets=bets({"n:17": 10}), held=bets({"ev:black": 7})))
    assert (verdict["payout"], verdict["released"][0]["result"]) == (357, "freed")
    american = ok(verify(rules={"wheel": "american"}, nonce=27))
    assert american["pocket"] == pocket_of(SEED, "betkyo", 27, 38)
    assert faults(verify(held=bets({"n:1": 5}))) == [("/held/0/key", "key_kind")]


def test_the_stake_scheme_has_its_own_message_and_width(verify):
    steps = ok(verify(scheme="stake.com"))["steps"]
    assert (steps["message"], steps["u"]) == ("betkyo:1:0", int(steps["digest"][:8], 16) / 2**32)


@pytest.mark.parametrize(
    ("fields", "hint"),
    [
        ({"server_seed": SEED + "\n"}, "server seed ends with a newline"),
        ({"server_seed": " " + SEED}, "server seed starts with a space"),
        ({"server_seed": f'"{SEED}"'}, "quotation mark"),
        ({"client_seed": "betkyo ", "pocket": "17"}, "client seed ends with a space"),
        ({"server_seed": COMMITMENT}, "commitment was given as the server seed"),
        ({"server_seed": "betkyo", "client_seed": SEED}, "seeds are swapped"),
        ({"server_seed": COMMITMENT, "commitment": SEED}, "and the commitment are swapped"),
        ({"server_seed": "AB" * 32, "commitment": sha256("ab" * 32)}, "lower case"),
    ],
)
def test_a_pasting_mistake_gets_a_hint(verify, fields, hint):
    verdict = ok(verify(**{"commitment": COMMITMENT} | fields))
    assert verdict["valid"] is False
    assert hint in " ".join(verdict["hints"])


def test_a_seed_over_64_bytes_is_warned_of_even_when_valid(verify):
    verdict = ok(verify(server_seed="a" * 65, commitment=sha256("a" * 65)))
    assert verdict["valid"] is True
    assert "65 bytes" in verdict["hints"][0]


def test_a_payout_that_json_cannot_hold_is_refused(verify):
    huge = 2**53 - 1
    refused(verify(bets=bets({"n:17": huge}), rules={"pays": {"n": huge}}), 422, "above_maximum")


@pytest.mark.parametrize(
    "fields", [{"nonce": -1}, {"nonce": 2**53}, {"pocket": 37}, {"pocket": True}, {"scheme": "x"}]
)
def test_a_malformed_field_is_named(verify, fields):
    assert faults(verify(**fields)) == [(f"/{next(iter(fields))}", "invalid")]


def test_a_seed_that_is_still_secret_says_what_to_do(verify):
    assert "rotate it" in verify(server_seed=None).json()["detail"]


def test_it_takes_more_bets_than_a_spin_can_be_sent(verify):
    assert ok(verify(bets=[{"key": "n:17", "stake": 1}] * 600))["payout"] == 600 * 36


def verify_round(server, beacon, **fields):
    body = {"scheme": "beacon", "server_seed": SEED, "nonce": 5, "beacon": beacon}
    return server.anyone.post("/v1/verify", json=body | fields)


def test_recorded_beacons_hold_and_the_forgery_does_not(demo):
    drand = outside_cases("drand.json")
    for recorded in drand["beacons"]:
        beacon = {"round": recorded["round"], "signature": recorded["signature"]}
        verdict = ok(verify_round(demo, beacon))
        assert (verdict["valid"], verdict["failed"], verdict["hints"]) == (True, [], [])
        assert verdict["pocket"] == pocket_of(SEED, recorded["randomness"], 5)
    [forgery] = drand["forgeries"]
    for false in (
        {"round": forgery["round"], "signature": forgery["signature"]},
        beacon | {"round": 1},
        beacon | {"chain": OwnChain().info["hash"]},
        {"round": 1, "signature": OwnChain().signature(1)},
    ):
        verdict = ok(verify_round(demo, false, commitment=COMMITMENT))
        assert (verdict["valid"], verdict["failed"]) == (False, ["beacon"])


def test_the_services_own_chain_is_never_called_quicknet(serve, tmp_path):
    own, file = OwnChain(), tmp_path / "info.json"
    file.write_text(json.dumps(own.info))
    server = serve(tmp_path / "data", beacon_chain=str(file))
    beacon = {"round": 9, "signature": own.signature(9)}
    verdict = ok(verify_round(server, beacon))
    assert (verdict["valid"], "is not quicknet's" in verdict["hints"][0]) == (True, True)
    as_quicknet = beacon | {"chain": outside_cases("drand.json")["info"]["hash"]}
    assert ok(verify_round(server, as_quicknet))["failed"] == ["beacon"]


def test_a_scheme_takes_a_client_seed_or_a_beacon_and_never_both(demo, verify):
    beacon = {"round": 1, "signature": "ab" * 48}
    assert faults(verify_round(demo, None)) == [("/beacon", "missing")]
    assert faults(verify_round(demo, beacon, client_seed="x")) == [("/client_seed", "invalid")]
    assert faults(verify_round(demo, beacon | {"signature": "zz"}))[0][0] == "/beacon/signature"
    assert faults(verify(beacon=beacon)) == [("/beacon", "invalid")]
    no_seed = demo.anyone.post("/v1/verify", json={"server_seed": SEED, "nonce": 1})
    assert faults(no_seed) == [("/client_seed", "missing")]
