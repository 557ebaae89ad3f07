"""A client that is running while the operator changes the secret."""

import pytest

from tests.harness.commands import run
from tests.harness.play import Punter
from tests.harness.server import OPERATOR_KEY
from thirtysix import Cheated, Client

NEW_SECRET = "another-secret-" + "n" * 30


def test_it_follows_the_successor_that_its_key_named_and_no_other_key(serve, tmp_path):
    server = serve(tmp_path / "data")
    ada, pinned = Punter(server), server.anyone.get("/v1/signing-keys").json()
    with Client(server.url, operator_key=OPERATOR_KEY, keys=pinned) as client:
        before = client.spin(ada.id, {"n:1": 10})
        server.stop()
        assert run("rotate-secret", "--data", server.store, new_secret=NEW_SECRET).exit_code == 0
        server.settings["secret"] = NEW_SECRET
        server.start()
        after = client.spin(ada.id, {"n:1": 10})
        assert after.receipt.split(".")[0] != before.receipt.split(".")[0]
        assert client.get_spin(ada.id, before.id) == before

    impostor = serve(tmp_path / "other", secret=NEW_SECRET)
    with (
        Client(impostor.url, operator_key=OPERATOR_KEY, keys=pinned) as client,
        pytest.raises(Cheated, match="unknown_key"),
    ):
        client.get_player(Punter(impostor).id)
