import html
import re
import subprocess
import sys
from decimal import Decimal
from urllib.parse import parse_qsl, urlsplit

from tests.harness.commands import run
from tests.harness.needs import ROOT
from tests.harness.play import bets, ok
from tests.harness.postgres import free_port
from tests.harness.server import bearer, environment, wait_for
from tests.harness.wallet import WALLET_SECRET


def test_the_example_site_launches_pays_and_reconciles(serve, tmp_path):
    site = f"http://127.0.0.1:{(port := free_port())}"
    settings = {"wallet_url": f"{site}/wallet", "wallet_secret": WALLET_SECRET}
    public = "https://games.casino.example/roulette"
    server = serve(tmp_path, frame_ancestors=site, public_url=public, wallet_timeout=30, **settings)
    command = [sys.executable, ROOT / "examples/operator_site.py"]
    command += ["--port", str(port), "--game", server.url]
    quiet = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=environment(**settings), **quiet) as process:
        try:
            assert site.encode() in process.stdout.readline()
            web = server.anyone
            url = html.unescape(re.search(r'src="(.*?)"', web.get(f"{site}/play").text)[1])
            assert url.startswith(f"{public}/#")
            given = dict(parse_qsl(urlsplit(url).fragment))
            assert given["lobby"] == f"{site}/"
            path, headers = f"/v1/players/{given['player']}", bearer(given["token"])
            body = {"bets": bets({"dz:1": 100, "dz:2": 100})}
            spins = [ok(web.post(f"{path}/spins", json=body, headers=headers)) for _ in range(5)]
            due = 10_000 + sum(spin["payout"] - 200 for spin in spins)
            assert f"alice has {Decimal(due).scaleb(-2)} EUR" in web.get(site).text
            wait_for(lambda: ok(web.get(path, headers=headers))["balance"] == 0)
            (tmp_path / "statement.csv").write_text(web.get(f"{site}/statement.csv").text)
            for args in (
                ["reconcile", tmp_path / "statement.csv", "--data", tmp_path],
                ["check-wallet", "alice", "EUR"],
            ):
                result = run(*args, wallet_timeout="30", **settings)
                assert result.exit_code == 0, result.output
        finally:
            process.kill()
