"""Against someone else's wallet and spec: those in the source distribution of beexar 1.1.0."""

import hashlib
import importlib
import json
import shutil
import subprocess
import sys
import threading
from decimal import Decimal
from http.server import ThreadingHTTPServer

import jsonschema_rs
import pytest
import yaml

from tests.conftest import TABLES
from tests.harness.commands import run
from tests.harness.play import bets, ok, refused, spin_round
from tests.harness.server import wait_for
from tests.harness.wallet import WALLET_SECRET

ARCHIVE = "beexar-1.1.0.tar.gz"
SHA256 = "e73d41750fe763a4feaab0f23d44ec6bd775f2e8692c0c03146e2e5efdb1d412"


@pytest.fixture
def beexar(request, tmp_path):
    kept = request.config.cache.mkdir("beexar")
    if not (kept / ARCHIVE).exists():
        # Without isolation, pip reads its metadata with our hatchling, and installs nothing.
        command = [sys.executable, "-m", "pip", "download", "--no-deps", "--no-build-isolation"]
        command += ["--no-binary=beexar", "--retries=1", "--require-hashes", f"--dest={kept}"]
        (wanted := tmp_path / "wanted.txt").write_text(f"beexar==1.1.0 --hash=sha256:{SHA256}")
        done = subprocess.run([*command, "-r", wanted], capture_output=True, text=True)
        if done.returncode:
            pytest.skip(f"pip could not fetch beexar 1.1.0: {done.stderr.strip()[-200:]}")
    assert hashlib.sha256((kept / ARCHIVE).read_bytes()).hexdigest() == SHA256
    safely = {"filter": "data"} if sys.version_info >= (3, 11, 4) else {}
    shutil.unpack_archive(kept / ARCHIVE, tmp_path, **safely)
    return tmp_path / "beexar-1.1.0"


@pytest.fixture
def their_wallet(beexar, monkeypatch):
    """Its URL, its books, and each request that it got. As a script it would bind every address."""
    monkeypatch.setenv("BEEXAR_API_SECRET", WALLET_SECRET)
    monkeypatch.syspath_prepend(beexar / "examples")
    example, requests = importlib.import_module("server"), []
    dispatch = example.SERVER.dispatch

    def noting(route, body, *rest):
        requests.append((route, json.loads(body)))
        return dispatch(route, body, *rest)

    monkeypatch.setattr(example.SERVER, "dispatch", noting)
    with ThreadingHTTPServer(("127.0.0.1", 0), example.Handler) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{site.server_port}/wallet", example.WALLET, requests
        site.shutdown()
    del sys.modules["server"]


def test_we_play_against_their_wallet_and_keep_to_their_spec(beexar, their_wallet, serve, tmp_path):
    url, books, requests = their_wallet
    settings = {"wallet_url": url, "wallet_secret": WALLET_SECRET, "wallet_timeout": "30"}
    server = serve(tmp_path / "data", TABLES, **settings)
    body = {"customer": "player_1", "currency": "EUR"}
    body["session_id"] = "7b115688-3849-490a-95bd-7c281d81c64c"
    path = f"/v1/players/{ok(server.op.post('/v1/launches', json=body))['player']}"
    assert ok(server.op.get(path))["wallet_balance"] == 100_000
    everything = {f"n:{number}": 10 for number in range(37)}
    assert ok(server.op.post(f"{path}/spins", json={"bets": bets(everything)}))["payout"] == 360
    too_much = {"bets": bets({"ev:red": 100_000})}
    problem = refused(server.op.post(f"{path}/spins", json=too_much), 409, "insufficient_funds")
    assert problem["wallet_balance"] == 99_990
    # One of these 37 wins and the others lose, whatever the pocket. The last is cancelled.
    for key in [*everything, "ev:red"]:
        slip = {"table": "european", "round": 1, "bets": bets({key: 10})}
        placed = ok(server.op.post(f"{path}/slips", json=slip))
    assert ok(server.op.delete(f"{path}/slips/{placed['id']}"))["wallet_balance"] == 99_620
    spin_round(server, "european")
    wait_for(lambda: not ok(server.op.get("/v1/wallet/calls?state=owed"))["items"])
    checked = run("check-wallet", "player_1", "EUR", **settings)
    assert checked.exit_code == 0, checked.output
    assert Decimal(books.snapshot()["accounts"]["player_1"]["balance"]) == Decimal("999.80")

    spec = yaml.safe_load((beexar / "openapi/providers/softswiss/wallet.yaml").read_text("utf-8"))
    for schema in spec["components"]["schemas"].values():
        schema["additionalProperties"] = False
    seen = set()
    for route, sent in requests:
        seen.add(route := "/" + route.strip("/"))
        shape = spec["paths"][route]["post"]["requestBody"]["content"]["application/json"]["schema"]
        jsonschema_rs.validate({**shape, "components": spec["components"]}, sent)
    assert seen == spec["paths"].keys()
