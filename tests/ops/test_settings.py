"""Settings as people type them, and what they are told when one will not do."""

import json
import os
from zoneinfo import ZoneInfo

import pytest

from tests.harness.own_chain import OwnChain
from tests.harness.server import SECRET
from thirtysix.ops.failure import Failure
from thirtysix.ops.settings import read_settings

WALLET = {"wallet_secret": "hunter2"}


@pytest.fixture
def read(monkeypatch):
    def with_variables(**settings):
        given = {f"THIRTYSIX_{name.upper()}": str(value) for name, value in settings.items()}
        monkeypatch.setattr(os, "environ", given)
        return read_settings()

    return with_variables


@pytest.mark.parametrize(
    ("name", "typed", "meant"),
    [
        ("root_path", "roulette/", "/roulette"),
        ("root_path", "/games/roulette", "/games/roulette"),
        ("root_path", "/", ""),
        ("public_url", " HTTPS://casino.example/roulette/ ", "https://casino.example/roulette"),
        ("public_url", "http://[::1]:8036", "http://[::1]:8036"),
        (
            "frame_ancestors",
            "https://A.example/, https://*.b.example:8443",
            ("https://a.example", "https://*.b.example:8443"),
        ),
        ("timezone", "europe/MALTA", ZoneInfo("Europe/Malta")),
        ("timezone", "America/New York", ZoneInfo("America/New_York")),
        ("trusted_proxies", "::ffff:10.1.0.0/112, ::1", ("10.1.0.0/16", "::1/128")),
        ("timezone", "utc", ZoneInfo("UTC")),
        ("beacon_urls", "https://a.example/,https://a.example", ("https://a.example",)),
    ],
)
def test_a_setting_is_read_as_it_was_meant(read, name, typed, meant):
    assert getattr(read(**{name: typed}), name) == meant


@pytest.mark.parametrize(
    "url", ["https://w.example/api", "http://localhost:9", "http://127.0.0.2", "http://[::1]:9"]
)
def test_a_wallet_is_on_https_or_loopback(read, url):
    assert read(wallet_url=f"{url}/", **WALLET).options.wallet_url == url


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"root_path": "https://casino.example/roulette"}, "ROOT_PATH: .* like /roulette"),
        ({"root_path": "/v1"}, "the service's own paths"),
        ({"root_path": "/a/../b"}, "ROOT_PATH"),
        ({"root_path": '/"><script>'}, "ROOT_PATH"),
        ({"public_url": "casino.example"}, "PUBLIC_URL: .* like https://"),
        ({"public_url": "https://casino.example:port"}, "PUBLIC_URL: .* like https://"),
        ({"public_url": "https://casino.example/#top"}, r"no \? or #"),
        ({"public_url": "https://u:hunter2@casino.example"}, "no user or password"),
        ({"frame_ancestors": "https://a.example https://b.example"}, "commas between"),
        ({"frame_ancestors": "https://a.example;script-src"}, "FRAME_ANCESTORS"),
        ({"frame_ancestors": "https://a.example/lobby"}, "with no path"),
        ({"timezone": "Malta"}, "did you mean Europe/Malta"),
        ({"timezone": "Europe/Berln"}, "did you mean Europe/Berlin"),
        ({"timezone": "+02:00"}, "TIMEZONE: .* like Europe/Malta"),
        ({"timezone": "localtime"}, "not an IANA time zone"),
        ({"wallet_url": "http://u:hunter2@w.example", **WALLET}, "https, or on loopback"),
        ({"wallet_url": "http://127.0.0.1.example", **WALLET}, "https, or on loopback"),
        ({"wallet_url": "http://localhost@w.example", **WALLET}, "https, or on loopback"),
        ({"wallet_url": "https://w.example"}, "set both"),
        (WALLET, "set both"),
        (
            {"wallet_url": "https://w.example", "wallet_secret": SECRET, "secret": SECRET},
            "must not be THIRTYSIX_SECRET",
        ),
        ({"beacon_urls": "relay.example"}, "BEACON_URLS: .* like https://"),
        ({"beacon_urls": f"https://relay.example/{'52' * 32}"}, "no chain hash"),
        ({"beacon_chain": "absent.json"}, "BEACON_CHAIN: cannot read absent.json"),
        ({"beacon_chain": __file__}, "BEACON_CHAIN: it is not the /info"),
        ({"new_secret": "hunter2" * 5 + "\n"}, "NEW_SECRET: .* no space at its ends"),
    ],
)
def test_a_wrong_setting_says_what_to_do_and_shows_no_secret(read, settings, message):
    with pytest.raises(Failure, match=message) as caught:
        read(**settings)
    assert "hunter2" not in str(caught.value)


def test_a_chain_file_may_be_saved_by_powershell(read, tmp_path):
    (tmp_path / "info.json").write_text(json.dumps(OwnChain().info), encoding="utf-16")
    assert read(beacon_chain=tmp_path / "info.json").options.beacon_chain == tmp_path / "info.json"
