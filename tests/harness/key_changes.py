"""Proofs from a house that changed its signing key, and from a thief of the old one."""

import json

from tests.harness.proof_cases import Forged, Honest, counts
from tests.harness.rulebook import sha256
from tests.harness.story import OTHER_VAULT, VAULT, Story, key_set, receipts_of, sign
from thirtysix.receipts.secrets import Secrets

FIRST, THIEF = VAULT, OTHER_VAULT
SECOND, THIRD = (Secrets(f"the {nth} secret of an honest house") for nth in ("second", "third"))


def successor(new, old, **changes):
    """The JWK of `new`, signed by `old`."""
    [jwk] = key_set(new)["keys"]
    link = {"v": 1, "type": "succession", "key": jwk["x"], "created_at": "2027-01-15T08:00:00.000Z"}
    return jwk | {"succession": sign(link | changes, old)}


def keys(*later):
    return {"keys": [*key_set(FIRST)["keys"], *later]}


def proof(signers, header):
    """A receipt under each of `signers`, of which the last is the end receipt."""
    story = Story()
    for _ in signers[2:]:
        story.deposit(10)
    closing = {"type": "end", "last_seq": len(story.payloads)}
    receipts = []
    for payload, signer in zip(
        [*story.payloads, story.payloads[-1] | closing], signers, strict=True
    ):
        receipts.append(
            sign(payload | {"prev": sha256(receipts[-1]) if receipts else None}, signer)
        )
    lines = [{"format": 1} | header, *({"receipt": receipt} for receipt in receipts)]
    return "".join(json.dumps(line) + "\n" for line in lines).encode()


ALL_THREE = keys(successor(SECOND, FIRST), successor(THIRD, SECOND))


def honest():
    """Each also holds for one who kept only the first key."""
    first_receipt = receipts_of(Story().payloads)[0]
    return {
        "two changes of key": Honest(
            proof([FIRST, SECOND, THIRD, THIRD], ALL_THREE), counts(entries=3), first_receipt
        ),
        "no entry since the key changed": Honest(
            proof([FIRST, THIRD], ALL_THREE), counts(entries=1)
        ),
        "a player who came after the key changed": Honest(
            proof([SECOND, SECOND, THIRD], ALL_THREE), counts(entries=2)
        ),
    }


def forged():
    unlinked = keys(*key_set(SECOND)["keys"])
    turned_round = {"keys": [*key_set(SECOND)["keys"], successor(FIRST, SECOND)]}

    def stranger(jwk, kept_keys):
        file = proof([THIEF, THIEF], keys(jwk))
        return Forged(file, 1, "unknown_key", keys=kept_keys)

    return {
        "an entry under an old key after one under a newer": Forged(
            proof([FIRST, SECOND, FIRST, SECOND], ALL_THREE), 3, "retired_key"
        ),
        "an entry under a key from before the player came": Forged(
            proof([THIRD, FIRST, THIRD], ALL_THREE), 2, "retired_key"
        ),
        "an end receipt under an old key": Forged(
            proof([FIRST, SECOND, FIRST], ALL_THREE), 3, "retired_key"
        ),
        "an old key, with the succession left out of the file": Forged(
            proof([SECOND, FIRST, FIRST], unlinked), 2, "unknown_key"
        ),
        "an old key, with the succession turned round": Forged(
            proof([SECOND, FIRST, FIRST], turned_round), 2, "retired_key", keys=ALL_THREE
        ),
        "a second successor, named by a thief of the old key": stranger(
            successor(THIEF, FIRST), ALL_THREE
        ),
        "a successor that signed for itself": stranger(successor(THIEF, THIEF), keys()),
        "a succession that was signed for another key": stranger(
            successor(SECOND, FIRST) | key_set(THIEF)["keys"][0], keys()
        ),
        "another kind of receipt given as a succession": stranger(
            successor(THIEF, FIRST, type="deposit"), keys()
        ),
    }
