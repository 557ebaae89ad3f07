"""What each customer's wallet must hold, worked out from the journal and the rule book."""

from collections import Counter
from typing import NamedTuple

from tests.faults.model import ZERO_RULES, expect
from tests.harness.rulebook import outcome


class Evidence(NamedTuple):
    opening: dict  # by customer
    customers: dict  # by player
    acts: dict  # by player: the requests that were answered with success
    before: dict  # journals by player, as they were when the store went back to its backup
    after: dict  # and at the end
    decisions: dict  # by wager, for those that were under review
    calls: list
    books: object  # the wallet's
    differences: list  # that reconcile finds at the end


def check(evidence):
    books, forgotten = evidence.books, set()
    expect(not books.breaches, "the wallet was sent what it must not be", books.breaches[:3])
    expect(not books.open_rounds(), "a wallet round is still open", books.open_rounds()[:3])
    states = Counter(call["state"] for call in evidence.calls)
    expect(not states.keys() & {"pending", "owed", "review"}, "calls are unsettled", states)
    for player, customer in evidence.customers.items():
        before, after = evidence.before[player], evidence.after[player]
        _check_answers(evidence.acts[player], before + after)
        first, final = _results(before), _results(after)
        expect(None not in final.values(), player, "a wager never ended")
        expect(after[-1]["balance"] == 0, player, "money is left on our books")
        # What the restore forgot stands as it was played, unless an admin sent another end.
        standing = {w for w in first if w not in final or evidence.decisions.get(w) == "dismiss"}
        forgotten |= standing
        results = final | {wager: first[wager] or 0 for wager in standing}
        due, held = evidence.opening[customer] + sum(results.values()), books.balances[customer]
        expect(held == due, customer, f"the wallet should hold {due}, and holds {held}")
    strays = [d for d in evidence.differences if books.round_of(d["id"]) not in forgotten]
    expect(not strays, "the statement differs", strays[:3])


def _check_answers(acts, entries):
    answered = {act.reply["receipt"] for act in acts}
    expect(len(answered) == len(acts), "two requests got one entry")
    asked_for = ("spin", "slip", "cancellation", "rotation")
    made = {entry["receipt"] for entry in entries if entry["type"] in asked_for}
    expect(answered <= made, "an acknowledged bet is lost")
    expect(made <= answered, "a bet is doubled, or was refused")


def _results(journal):
    """What each wager gained its player, or None while it is open."""
    results, slips = {}, {}

    def end(wager, gain):
        expect(results[wager] is None, wager, "a wager ended twice")
        results[wager] = gain

    for entry in journal:
        match entry["type"]:
            case "wager":
                results[entry["id"]] = None
            case "abandoned":
                end(entry["wager"], 0)
            case "spin":
                end(entry["wager"], _gain(entry["bets"], entry))
            case "slip":
                slips[entry["id"]] = entry["wager"]
            case "cancellation":
                end(slips[entry["id"]], 0)
            case "round" | "refund":
                for slip in entry["slips"]:
                    end(slips[slip["id"]], _gain(slip.get("bets", []), entry))
    return results


def _gain(bets, drawn):
    rule = ZERO_RULES[drawn["table"]]
    return sum(outcome(b["key"], b["stake"], drawn["pocket"], rule)[1] - b["stake"] for b in bets)
