"""The keys that receipts are checked against."""

from binascii import a2b_base64
from collections.abc import Iterable
from typing import Any, NamedTuple, Self

import orjson
from nacl.bindings import crypto_sign_BYTES, crypto_sign_open, crypto_sign_PUBLICKEYBYTES
from nacl.exceptions import BadSignatureError

from thirtysix.receipts.flaws import Flaw, Reason, Unreadable, shown
from thirtysix.receipts.signing import PublicKey, base64url

_FROM_URL_SAFE = bytes.maketrans(b"-_+/=", b"+/!!!")


class Parts(NamedTuple):
    """A compact JWS, decoded. Nothing in it has been checked."""

    header: dict[str, Any]
    payload: bytes
    signature: bytes


def take_apart(receipt: bytes) -> Parts:
    try:
        header, payload, signature = map(_decode, receipt.split(b"."))
        fields = orjson.loads(header)
    except ValueError:
        fields = None
    # Spare bits in the last character would give one signature several texts, and so hashes.
    if not isinstance(fields, dict) or not receipt.endswith(b"." + base64url(signature)):
        raise Flaw(Reason.MALFORMED, "it is not a compact JWS")
    return Parts(fields, payload, signature)


def _decode(text: bytes) -> bytes:
    return a2b_base64(text.translate(_FROM_URL_SAFE) + b"=" * (-len(text) % 4), strict_mode=True)


class Keyring:
    def __init__(self, keys: Iterable[bytes]) -> None:
        # Each id is computed from its key: the one that a key set states counts for nothing.
        self._keys = {PublicKey(raw).kid: raw for raw in keys}

    @classmethod
    def read(cls, key_set: object) -> Self:
        """From a JWK set. Keys of other kinds are passed over, as RFC 7517 asks."""
        listed = key_set.get("keys") if isinstance(key_set, dict) else None
        if not isinstance(listed, list):
            raise Unreadable('a key set is a JSON object like {"keys": [...]}')
        keys = [raw for jwk in listed if (raw := _ed25519_key(jwk))]
        if not keys:
            raise Unreadable("the key set has no Ed25519 key")
        return cls(keys)

    @property
    def kids(self) -> list[str]:
        return list(self._keys)

    def open(self, receipt: bytes) -> bytes:
        """The payload of a receipt that one of these keys signed."""
        header, payload, signature = take_apart(receipt)
        if header.get("alg") != "EdDSA":
            raise Flaw(Reason.SIGNATURE, f"its alg is {shown(header.get('alg'))}, not EdDSA")
        if "crit" in header:
            raise Flaw(Reason.UNSUPPORTED, "its header has a critical extension")
        kid = header.get("kid")
        if not isinstance(kid, str) or kid not in self._keys:
            raise Flaw(Reason.UNKNOWN_KEY, f"its key, {shown(kid)}, is not in the key set")
        if not _verifies(self._keys[kid], receipt[: receipt.rindex(b".")], signature):
            raise Flaw(Reason.SIGNATURE, "its signature is false: it was changed after signing")
        return payload


def _verifies(key: bytes, message: bytes, signature: bytes) -> bool:
    try:
        crypto_sign_open(signature + message, key)
    except BadSignatureError:
        return False
    return len(signature) == crypto_sign_BYTES


def _ed25519_key(jwk: object) -> bytes | None:
    if not isinstance(jwk, dict) or (jwk.get("kty"), jwk.get("crv")) != ("OKP", "Ed25519"):
        return None
    try:
        raw = _decode(str(jwk.get("x")).encode())
    except ValueError:
        return None
    return raw if len(raw) == crypto_sign_PUBLICKEYBYTES else None
