"""Signatures that satisfy Ed25519's equation, and that a strict checker must still refuse."""

import base64
import json
from hashlib import sha256, sha512

from nacl.bindings import crypto_scalarmult_ed25519_base_noclamp

from tests.harness.story import Story

_FIELD = 2**255 - 19
_ORDER = 2**252 + 27742317777372353535851937790883648493
_NEUTRAL = (1).to_bytes(32, "little")
_SMALL_ORDER = {
    "order 1": _NEUTRAL,
    "order 1, spelled another way": (_FIELD + 1).to_bytes(32, "little"),
    "order 2": (_FIELD - 1).to_bytes(32, "little"),
    "order 4": bytes(32),
    "order 8": bytes.fromhex("c7176a703d4dd84fba3c0b760d10670f2a2053fa2c39ccc64ec7fd7792ac037a"),
}


def proofs():
    """Files whose first receipt has such a signature."""
    secret, base = 36, _times_base(1)
    key = _times_base(secret)
    # With R the base point and S = 1, the equation holds once the challenge is a multiple of 8.
    files = {
        f"a key of {name}": _proof(weak, base, lambda challenge: None if challenge % 8 else 1)
        for name, weak in _SMALL_ORDER.items()
    }
    return files | {
        "a signature whose R is of small order": _proof(
            key, _NEUTRAL, lambda challenge: challenge * secret % _ORDER
        ),
        "a signature whose S is too large": _proof(
            key, base, lambda challenge: (1 + challenge * secret) % _ORDER + _ORDER
        ),
    }


def _times_base(scalar):
    return crypto_scalarmult_ed25519_base_noclamp(scalar.to_bytes(32, "little"))


def _proof(key, r, s_for):
    jwk = {"crv": "Ed25519", "kty": "OKP", "x": _text(key)}
    header = _text(_json({"alg": "EdDSA", "kid": _text(sha256(_json(jwk)).digest())}))
    created = Story().payloads[0]
    for attempt in range(1000):
        signed = f"{header}.{_text(_json(created | {'attempt': attempt}))}"
        challenge = int.from_bytes(sha512(r + key + signed.encode()).digest(), "little") % _ORDER
        if s := s_for(challenge):
            receipt = f"{signed}.{_text(r + s.to_bytes(32, 'little'))}"
            return _json({"format": 1, "keys": [jwk]}) + b"\n" + _json({"receipt": receipt})
    raise AssertionError("no payload gave a challenge that fits")


def _json(value):
    return json.dumps(value, separators=(",", ":")).encode()


def _text(data):
    return base64.urlsafe_b64encode(data).decode().rstrip("=")
