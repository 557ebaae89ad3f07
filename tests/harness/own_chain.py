"""A beacon chain like drand's quicknet, whose key the tests hold."""

from hashlib import sha256

from py_arkworks_bls12381 import G1Point, G2Point, Scalar

_DST = b"BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_NUL_"
_FIELD = int(
    "1a0111ea397fe69a4b1ba7b6434bacd764774b84f38512bf6730d2a0f6b0f624"
    "1eabfffeb153ffffb9feffffffffaaab",
    16,
)


class OwnChain:
    def __init__(self, genesis_time=1_800_000_000, period=3, secret=36):
        self._secret = Scalar(secret)
        key, group = (G2Point() * self._secret).to_compressed_bytes(), sha256(b"group").digest()
        hashed = period.to_bytes(4) + genesis_time.to_bytes(8) + key + group + b"tests"
        self.info = {
            "public_key": key.hex(),
            "period": period,
            "genesis_time": genesis_time,
            "hash": sha256(hashed).hexdigest(),
            "groupHash": group.hex(),
            "schemeID": "bls-unchained-g1-rfc9380",
            "metadata": {"beaconID": "tests"},
        }

    def signature(self, round):
        message = G1Point.hash_to_curve(sha256(round.to_bytes(8)).digest(), _DST)
        return (message * self._secret).to_compressed_bytes().hex()


def respellings(signature):
    """Other texts that a lax decoder might read as this point, or accept as any."""
    number = int(signature, 16)
    flipped = [number ^ 1 << bit for bit in (381, 382, 383)]
    wrapped = [number + _FIELD] if number % 2**381 + _FIELD < 2**381 else []
    texts = [f"{other:096x}" for other in (*flipped, *wrapped, 0xC0 << 376)]
    return [*texts, signature.upper(), signature + "00", signature[:-2]]
