import copy
from functools import cache

import pytest

from tests.faults import model, wallet_model
from tests.faults.wallet_run import wallet_run
from tests.harness import postgres
from tests.harness.needs import need


@cache
def short_run(database):
    return wallet_run(database, kills=1, seed=36)


@pytest.mark.parametrize("database", ["sqlite", "postgres"])
def test_no_cent_is_lost_between_the_service_and_a_faulty_wallet(database):
    if database == "postgres":
        need(postgres.binaries(), "PostgreSQL's initdb is not installed")
    _, tally = short_run(database)
    assert tally["calls"].keys() >= {"win done", "finish done", "rollback done", "bet abandoned"}


def keep_a_cent(evidence):
    evidence.books.balances["customer 0"] -= 1


def leave_a_win_owed(evidence):
    next(call for call in evidence.calls if call["kind"] == "win")["state"] = "owed"


def leave_a_round_open(evidence):
    del evidence.books.closed[next(iter(evidence.books.moved.values())).round]


def bet_unasked(evidence):
    max(evidence.acts.values(), key=len).pop()


@pytest.mark.parametrize(
    ("fault", "breach"),
    [
        (keep_a_cent, "the wallet should hold"),
        (leave_a_win_owed, "calls are unsettled"),
        (leave_a_round_open, "still open"),
        (bet_unasked, "is doubled, or was refused"),
    ],
)
def test_the_model_notices(fault, breach):
    evidence = copy.deepcopy(short_run("sqlite")[0])
    fault(evidence)
    with pytest.raises(model.Breach, match=breach):
        wallet_model.check(evidence)
