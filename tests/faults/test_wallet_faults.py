import copy
from functools import cache

import pytest

from tests.faults import model, wallet_model
from tests.faults.wallet_run import wallet_run


@cache
def short_run():
    return wallet_run("sqlite", kills=1, seed=36)


def test_no_cent_is_lost_between_the_service_and_a_faulty_wallet():
    _, tally = short_run()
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
    evidence = copy.deepcopy(short_run()[0])
    fault(evidence)
    with pytest.raises(model.Breach, match=breach):
        wallet_model.check(evidence)
