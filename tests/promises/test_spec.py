"""The first promise, for programs that were generated from the released OpenAPI document."""

import copy
import json

import pytest

from tests.promises.spec import breaks


@pytest.fixture
def released(release):
    return json.loads((release.folder / "openapi" / "openapi.json").read_bytes())


# The release listed every type of entry for these replies too, though each only ever had its own.
OWN_TYPES = {
    "Spin": ["spin"],
    "Transfer": ["deposit", "withdrawal"],
    "Rotation": ["rotation"],
    "LimitsChange": ["limits"],
}


def test_operations_parameters_fields_and_error_codes_remain(released, demo):
    for name, types in OWN_TYPES.items():
        released["components"]["schemas"][name]["properties"]["type"]["enum"] = types
    assert breaks(released, demo.anyone.get("/openapi.json").json()) == []


SPINS = ("paths", "/v1/players/{player}/spins")
SCHEMAS = ("components", "schemas")


@pytest.mark.parametrize(
    ("place", "change", "message"),
    [
        (SPINS, lambda at: at.pop("get"), "it is gone"),
        ((*SPINS, "post", "parameters"), list.pop, "Idempotency-Key is gone"),
        ((*SPINS, "post", "responses"), lambda at: at.update({"409": at["404"]}), "lacks too_soon"),
        ((*SCHEMAS, "SettledBet", "properties"), lambda at: at.pop("payout"), "*/payout is gone"),
        ((*SCHEMAS, "Spin", "required"), lambda at: at.remove("pocket"), "may now be left out"),
        ((*SCHEMAS, "Spin", "properties", "stake"), lambda at: at.update(type="string"), "string"),
        ((*SCHEMAS, "Round", "properties", "status", "enum"), list.pop, "lacks 'void'"),
        ((*SCHEMAS, "SpinRequest"), lambda at: at.update(required=["table"]), "now required"),
        (
            (*SCHEMAS, "SlipRequest", "properties", "bets"),
            lambda at: at.update(maxItems=9),
            "tighter",
        ),
    ],
)
def test_the_comparison_finds_a_break(released, place, change, message):
    at = changed = copy.deepcopy(released)
    for name in place:
        at = at[name]
    change(at)
    assert message in "\n".join(breaks(released, changed))


def test_the_comparison_allows_a_union_by_type_with_new_members(released):
    changed = copy.deepcopy(released)
    schemas = changed["components"]["schemas"]
    schemas["Base"] = schemas["Entry"]
    members = [
        {"allOf": [{"$ref": "#/components/schemas/Base"}, {"properties": {"type": tag}}]}
        for type in [*schemas["Base"]["properties"]["type"]["enum"], "later"]
        for tag in [{"type": "string", "const": type}]
    ]
    schemas["Entry"] = {"oneOf": members}
    assert breaks(released, changed) == []
    del members[0]
    assert "type lacks 'created'" in "\n".join(breaks(released, changed))
