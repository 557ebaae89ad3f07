"""A seamless player's client checks their wagers as it does any entry."""

import pytest

from tests.harness.customers import Customer
from tests.harness.wallet import Wallet
from thirtysix import Client, Conflict


def test_spins_and_a_declined_wager_pass_every_check(serve, tmp_path):
    with Wallet() as wallet:
        server = serve(tmp_path, wallet_timeout=30, **wallet.settings)
        customer = Customer(server, wallet, 1000)
        with Client(server.url, token=customer.token) as client:
            spin = client.spin(customer.id, {"dz:1": 10, "dz:2": 10, "dz:3": 10})
            assert spin.wallet_balance == customer.funds == 970 + 30 * (spin.pocket != "0")
            with pytest.raises(Conflict, match="insufficient_funds"):
                client.spin(customer.id, {"n:1": 5000})
            assert client.rotate_seed(customer.id).revealed.spins == 1
            types = [entry.type for entry in client.list_entries(customer.id)]
            assert (types.count("wager"), types.count("abandoned")) == (2, 1)
