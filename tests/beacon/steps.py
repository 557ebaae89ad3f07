"""Taking a beacon round through its stages, and what the rules say that it must pay."""

import hashlib
from base64 import urlsafe_b64decode
from json import loads

from tests.harness import rulebook
from tests.harness.play import ok
from tests.harness.server import wait_for

STAKES = {"ev:red": 100, "dz:1": 30, "n:0": 10}


def named(slip):
    return slip["fairness"]["beacon"]["round"]


def round_of(server, slip, status=None):
    """The slip's round, once it has that status."""

    def reached():
        round = ok(server.anyone.get(f"/v1/tables/{slip['table']}/rounds/{slip['round']}"))
        return round if status in (None, round["status"]) else None

    return wait_for(reached, 60)


def claims(jws):
    return loads(urlsafe_b64decode(jws.split(".")[1] + "=="))


def check_paid(player, slip, signature):
    """The player has one entry for the slip's round, drawn from this beacon."""
    at = (slip["table"], slip["round"])
    [entry] = [
        entry
        for entry in player.journal()
        if entry["type"] in ("round", "refund") and (entry["table"], entry["round"]) == at
    ]
    seed = entry["fairness"]["server_seed"]
    assert rulebook.sha256(seed) == slip["fairness"]["commitment"]
    assert entry["fairness"]["beacon"] == slip["fairness"]["beacon"] | {"signature": signature}
    randomness = hashlib.sha256(bytes.fromhex(signature)).hexdigest()
    pocket = rulebook.pocket_of(seed, randomness, slip["round"])
    [paid] = [each["payout"] for each in entry["slips"] if each["id"] == slip["id"]]
    due = sum(rulebook.outcome(bet["key"], bet["stake"], pocket)[1] for bet in slip["bets"])
    assert (entry["pocket"], paid) == (pocket, due)
    return entry
