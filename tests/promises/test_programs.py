"""The first promise: a program written against the latest release keeps working."""

import json
import re
from pathlib import Path

from tests.harness.release import CHECKOUT, COMMIT, git
from tests.harness.server import OPERATOR_KEY
from tests.promises.compare import broken_calls, lost
from tests.promises.programs import NAMES, PLAY, SIMULATE, TABLES


def test_the_release_runs_its_own_code_and_none_of_the_checkout(release):
    program = """
import json, sys, thirtysix.cli.server, thirtysix.client, thirtysix.sim
print(json.dumps([m.__file__ for n, m in sys.modules.items() if n.startswith("thirtysix")]))
"""
    files = [Path(file) for file in release.output("-c", program)]
    assert len(files) > 100
    assert all(file.is_relative_to(release.folder) for file in files)
    committed = git("ls-tree", "-r", COMMIT, "app").decode()
    hashes = git("hash-object", *files).decode().split()
    for file, hash in zip(files, hashes, strict=True):
        assert f"{hash}\t{file.relative_to(release.folder).as_posix()}\n" in committed


def test_the_released_client_and_verifier_accept_this_server(release, serve, tmp_path):
    """On SQLite. The test of stores has the same client play on both databases."""
    server = serve(tmp_path / "data", TABLES)
    release.output(PLAY, server.url, OPERATOR_KEY, tmp_path, "begin", "finish")

    def verify(player, *flags):
        proof = tmp_path / f"{player}.proof"
        return release.thirtysix("verify", proof, "--keys", tmp_path / "keys.json", *flags)

    for done in (verify("ada", "--receipt", tmp_path / "receipt"), verify("bob")):
        assert done.returncode == 0, done.stdout + done.stderr
    lines = (tmp_path / "bob.proof").read_bytes().splitlines(keepends=True)
    (tmp_path / "cut.proof").write_bytes(b"".join(lines[:3] + lines[4:]))
    assert verify("cut").returncode == 1


def test_python_names_commands_and_flags_remain(release):
    old, new = release.output(NAMES), CHECKOUT.output(NAMES)
    assert old.keys() >= {
        "thirtysix.AsyncClient.place_slip",
        "thirtysix.Conflict, a kind of Refused",
        "thirtysix.replies.Spin.pocket",
        "thirtysix.sim.Result.house_edge",
        "thirtysix reseed --database",
        "thirtysix simulate --seed",
    }
    assert sorted(old.keys() - new.keys()) == []
    calls = {name: [*broken_calls(old[name], new[name] or [])] for name in old if old[name]}
    assert {name: faults for name, faults in calls.items() if faults} == {}


def test_settings_remain(release, serve, tmp_path):
    (tmp_path / "tables.toml").write_text("[tables.salon]")
    settings = {
        "host": "127.0.0.1",
        "port": 0,
        "data": tmp_path / "data",
        "database": "",
        "workers": 1,
        "demo": "true",
        "operator_key": "o" * 32,
        "secret": "s" * 32,
        "public_rate": 1000.5,
        "cors_origins": "https://a.example, https://b.example",
        "trusted_proxies": "127.0.0.1, 10.0.0.0/8",
        "log_level": "INFO",
    }
    program = (
        "import json, thirtysix.cli.settings as s; print(json.dumps([*s.Settings.model_fields]))"
    )
    assert {*release.output("-c", program)} == {*settings, "tables"}

    # In capitals, it is the variable and not the harness's own argument.
    server = serve(settings["data"], **settings, TABLES=tmp_path / "tables.toml", misspelt=1)
    assert set(re.findall(r"THIRTYSIX_\w+", server.log())) == {"THIRTYSIX_MISSPELT"}
    tables = server.anyone.get("/v1/tables", headers={"Origin": "https://b.example"})
    assert [table["id"] for table in tables.json()["items"]] == ["salon"]
    assert tables.headers["Access-Control-Allow-Origin"] == "https://b.example"
    assert server.anyone.post("/v1/demo/players", json={}).status_code == 201
    key = {"Authorization": f"Bearer {settings['operator_key']}"}
    assert server.anyone.get("/metrics", headers=key).status_code == 200


def test_a_seed_gives_the_same_results_for_every_game_and_strategy(release):
    program = """
import json
from thirtysix.sim.games import GAMES
print(json.dumps({name: [*game.strategies] for name, game in GAMES.items()}))
"""
    games = release.output("-c", program)
    assert len(games) == 4
    runs = [[game, strategies, {"seed": 36}] for game, strategies in games.items()]
    stops = {"seed": 7, "bankroll": 150, "stop_win": 60, "stop_loss": 120}
    runs += [[game, strategies, stops] for game, strategies in games.items()]
    for table in ("french", "prison", "american"):
        runs.append(["roulette", ["martingale"], {"seed": 1, "rules": {"table": table}}])
    old, new = (version.output(SIMULATE, json.dumps(runs)) for version in (release, CHECKOUT))
    assert all(result["total_wagered"] for report in old for result in report["results"])
    assert lost(old, new) == []
