import json

import pytest
from typer.testing import CliRunner

from tests.harness.play import ok
from tests.harness.rulebook import sha256
from thirtysix.cli import app

SEED = "0" * 63 + "1"


def verify(*flags):
    known = ["--server-seed", SEED, "--client-seed", "betkyo", "--nonce", "1"]
    return CliRunner().invoke(app, ["verify", *known, *flags])


def test_a_true_claim_exits_0_and_a_false_one_1():
    true, false = verify("--pocket", "17", "--commitment", sha256(SEED)), verify("--pocket", "0")
    assert (true.exit_code, false.exit_code) == (0, 1)
    assert "17 black" in true.stdout
    assert "NOT VALID: false pocket" in false.stdout


def test_a_pasted_newline_gets_its_hint():
    result = verify("--server-seed", SEED + "\n", "--commitment", sha256(SEED))
    assert result.exit_code == 1
    assert "hint: The server seed ends with a newline" in result.stdout


@pytest.mark.parametrize("scheme", ["hash-cursor", "stake.com"])
def test_json_is_what_the_service_answers(demo, scheme):
    result = verify("--nonce", "0", "--scheme", scheme, "--wheel", "american", "--json")
    body = {"server_seed": SEED, "client_seed": "betkyo", "nonce": 0, "scheme": scheme}
    served = demo.anyone.post("/v1/verify", json=body | {"rules": {"wheel": "american"}})
    assert json.loads(result.stdout) == ok(served)


@pytest.mark.parametrize(
    ("flag", "value"),
    [("--nonce", "-1"), ("--scheme", "md5"), ("--wheel", "french"), ("--pocket", "37")],
)
def test_bad_usage_exits_2_and_names_the_flag(flag, value):
    result = verify(flag, value)
    assert (result.exit_code, flag in result.stderr) == (2, True)
