import socket

import pytest

from tests.harness.play import Punter, ok
from tests.harness.server import bearer, thirtysix

GENERATED = {"secret": None, "operator_key": None}


def refused_start(*flags, **settings):
    done = thirtysix("serve", *flags, **{"port": 0} | settings)
    assert done.returncode == 2, done.stderr
    assert "Traceback" not in done.stderr
    return done.stderr


def test_a_first_start_makes_private_secrets_and_a_later_one_needs_them(serve, tmp_path):
    data = tmp_path / "new" / "data?#% é"
    server = serve(data, **GENERATED)
    for name in ("secret", "operator-key", "thirtysix.db"):
        assert (data / name).stat().st_mode & 0o777 == 0o600
    server.op.headers.update(bearer((data / "operator-key").read_text().strip()))
    player = Punter(server)
    spin = ok(player.spin({"n:1": 10}, "k"))
    assert "another thirtysix is using" in refused_start("--data", data, **GENERATED)
    server.kill()

    assert "another secret" in refused_start("--data", data, secret="w" * 32)
    assert "does not open with --demo" in refused_start("--data", data, "--demo", **GENERATED)
    secret = (data / "secret").read_text()
    (data / "secret").unlink()
    assert "secret is missing" in refused_start("--data", data, **GENERATED)
    (data / "secret").write_text(secret, encoding="utf-16", newline="\r\n")
    server.start()
    assert ok(player.spin({"n:1": 10}, "k")) == spin
    assert player.balance == spin["balance"]


@pytest.mark.parametrize(
    ("flags", "settings", "message"),
    [
        (["--workers", 2], {}, "--workers needs --database"),
        (["--database", "mysql://u:hunter2@x"], {}, "--database: it should start with postgresql"),
        (["--database", "postgresql://127.0.0.1/x"], GENERATED, "set THIRTYSIX_SECRET"),
        (["--tables", "missing.toml"], {}, "cannot read missing.toml"),
        ([], {"secret": "hunter2"}, "THIRTYSIX_SECRET: "),
        ([], {"cors_origins": "casino.example"}, "THIRTYSIX_CORS_ORIGINS: "),
    ],
)
def test_a_wrong_setting_is_named_and_no_secret_is_shown(tmp_path, flags, settings, message):
    stderr = refused_start("--data", tmp_path, *flags, **settings)
    assert message in stderr
    assert "hunter2" not in stderr


def test_a_wrong_tables_file_stops_the_start(tmp_path):
    (tmp_path / "t.toml").write_text("[tables.vip]\npays = { n = 40 }")
    assert "table vip: pays.n" in refused_start(data=tmp_path, tables=tmp_path / "t.toml")


def test_a_start_that_cannot_listen_touches_no_store(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "cannot listen" in refused_start(data=tmp_path, port=taken.getsockname()[1])
    assert list(tmp_path.iterdir()) == []


def test_a_file_that_is_no_database_is_named_and_left_alone(tmp_path):
    (tmp_path / "thirtysix.db").write_text("my notes " * 100)
    assert "not a database" in refused_start(data=tmp_path)
    assert (tmp_path / "thirtysix.db").read_text() == "my notes " * 100


def test_only_the_listed_origins_may_call_from_a_browser(serve, tmp_path):
    server = serve(tmp_path, cors_origins="https://a.example, https://b.example/")
    asking = {
        "Access-Control-Request-Method": "POST",
        "Access-Control-Request-Headers": "authorization",
    }
    allowed = server.anyone.options("/v1/verify", headers=asking | {"Origin": "https://b.example"})
    assert allowed.headers["access-control-allow-origin"] == "https://b.example"
    other = server.anyone.options("/v1/verify", headers=asking | {"Origin": "https://c.example"})
    assert (other.json()["code"], other.headers.get("access-control-allow-origin")) == (
        "forbidden",
        None,
    )
