"""Roulette from the printed rules, sharing no code with the service. Tests expect what it says."""

import hashlib
import hmac
import math

RED = {1, 3, 5, 7, 9, 12, 14, 16, 18, 19, 21, 23, 25, 27, 30, 32, 34, 36}
# Odds "to one", as a dealer quotes them.
ODDS = {"n": 35, "sp": 17, "st": 11, "co": 8, "f4": 8, "f5": 6, "sl": 5, "dz": 2, "col": 2, "ev": 1}


def wins(key, pocket):
    kind, body = key.split(":")
    if kind not in ("dz", "col", "ev"):
        return pocket in body.split("-")
    n = int(pocket)
    if n == 0:
        return False
    if kind == "dz":
        return math.ceil(n / 12) == int(body)
    if kind == "col":
        return n % 3 == int(body) % 3
    red, odd, low = n in RED, n % 2 == 1, n <= 18
    sides = {"red": red, "black": not red, "odd": odd, "even": not odd, "low": low, "high": not low}
    return sides[body]


def outcome(key, stake, pocket, zero_rule="none"):
    """The result and the payout of an ordinary bet."""
    kind = key.split(":")[0]
    if wins(key, pocket):
        return "win", stake + stake * ODDS[kind]
    if int(pocket) == 0:
        if zero_rule == "half-back" or (zero_rule, kind) == ("la-partage", "ev"):
            return "half", stake // 2
        if (zero_rule, kind) == ("en-prison", "ev"):
            return "prison", 0
    return "lose", 0


def sha256(text):
    return hashlib.sha256(text.encode()).hexdigest()


def pocket_of(server_seed, client_seed, nonce, pockets=37):
    message = f"{client_seed}-{nonce}-0".encode()
    digest = hmac.new(server_seed.encode(), message, hashlib.sha256).hexdigest()
    index = min(math.floor(float(int(digest[:16], 16)) / 2.0**64 * pockets), pockets - 1)
    return "00" if index == 37 else str(index)
