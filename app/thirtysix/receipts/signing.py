"""Receipts: compact JWS (RFC 7515) signed with Ed25519 (RFC 8037)."""

from binascii import b2a_base64
from hashlib import sha256
from typing import Final

import orjson
from nacl.bindings import crypto_sign, crypto_sign_BYTES, crypto_sign_seed_keypair

PAYLOAD_VERSION: Final = 1
PROOF_FORMAT = 1


def base64url(data: bytes) -> bytes:
    return b2a_base64(data, newline=False).replace(b"+", b"-").replace(b"/", b"_").rstrip(b"=")


def receipt_hash(receipt: bytes) -> str:
    """What the next receipt holds as `prev`."""
    return sha256(receipt).hexdigest()


class PublicKey:
    def __init__(self, raw: bytes, succession: str | None = None) -> None:
        """`succession` is the JWS in which the key before this one named it."""
        self.raw = raw
        # RFC 7638: the thumbprint covers just these members, in this order.
        members = {"crv": "Ed25519", "kty": "OKP", "x": base64url(raw).decode()}
        self.kid = base64url(sha256(orjson.dumps(members)).digest()).decode()
        self.jwk = members | {"kid": self.kid, "alg": "EdDSA", "use": "sig"}
        if succession:
            self.jwk["succession"] = succession
        self._header = base64url(orjson.dumps({"alg": "EdDSA", "kid": self.kid})) + b"."

    def signing_input(self, payload: bytes) -> bytes:
        return self._header + base64url(payload)

    def receipt(self, payload: bytes, signature: bytes) -> bytes:
        """Put a stored receipt back together."""
        return self.signing_input(payload) + b"." + base64url(signature)


class SigningKey:
    def __init__(self, key_seed: bytes) -> None:
        public, self._private = crypto_sign_seed_keypair(key_seed)
        self.public_key = PublicKey(public)

    def sign(self, payload: bytes) -> tuple[bytes, bytes]:
        """The signature, and the whole receipt."""
        signed = self.public_key.signing_input(payload)
        signature = crypto_sign(signed, self._private)[:crypto_sign_BYTES]
        return signature, signed + b"." + base64url(signature)
