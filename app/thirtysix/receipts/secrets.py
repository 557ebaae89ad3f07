"""Everything derived from the operator's secret, each kind under its own label.

The store holds only random seed ids, so a copy of it predicts no pocket and signs nothing.
"""

import hmac
from functools import lru_cache

from thirtysix.receipts.draw import commit
from thirtysix.receipts.signing import SigningKey


class Secrets:
    def __init__(self, secret: str) -> None:
        def derive(label: str) -> bytes:
            key = secret.encode(errors="surrogateescape")
            return hmac.digest(key, f"thirtysix/1/{label}".encode(), "sha256")

        self.secret_id = derive("secret-id").hex()[:12]
        self.signing_key = SigningKey(derive("signing-key"))
        self.token_key = derive("tokens")
        self._seed_key = derive("server-seeds")
        self.seed_in_play = lru_cache(maxsize=4096)(self._seed_and_commitment)

    def seed_id(self, entropy: bytes) -> str:
        """Names a new seed, and the secret that it comes from."""
        return f"{self.secret_id}.{entropy.hex()}"

    def server_seed(self, seed_id: str) -> str:
        """Exactly 64 bytes of text. With one more, HMAC's key would be the public commitment."""
        if not seed_id.startswith(self.secret_id):
            raise RuntimeError("this seed comes from another secret")
        return hmac.digest(self._seed_key, seed_id.encode(), "sha256").hex()

    def commitment(self, seed_id: str) -> str:
        return commit(self.server_seed(seed_id))

    def _seed_and_commitment(self, seed_id: str) -> tuple[str, str]:
        seed = self.server_seed(seed_id)
        return seed, commit(seed)
