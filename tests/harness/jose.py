"""Receipts as a stranger reads them: with a stock JOSE library, and none of the service's code."""

import json
import warnings

from joserfc import jws
from joserfc.errors import SecurityWarning
from joserfc.jwk import KeySet


def verified(receipt, key_set):
    """The payload."""
    with warnings.catch_warnings():
        # RFC 9864 renames this alg to Ed25519, which fewer libraries know.
        warnings.simplefilter("ignore", SecurityWarning)
        keys = KeySet.import_key_set(key_set)
        return json.loads(jws.deserialize_compact(receipt, keys, algorithms=["EdDSA"]).payload)
