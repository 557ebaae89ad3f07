"""Proofs of a seamless player, whose bets begin as wagers."""

import copy
from functools import cache

from tests.harness.proof_cases import Forged, Honest, counts, signed
from tests.harness.story import Story

_SIGNED = ("v", "player", "currency", "created_at")


def _with_wagers(story, plan):
    """The story's entries, with a wager before each one that `plan` names.

    Its value is the bets of wagers that were abandoned on the same terms, before that one.
    """
    payloads, names = [], {seq: name for name, seq in story.names.items() if name in plan}
    for payload in copy.deepcopy(story.payloads):
        if name := names.get(payload["seq"]):
            common = {key: payload[key] for key in _SIGNED}
            common |= {"change": 0, "balance": payloads[-1]["balance"]}
            terms = {key: payload.get(key) for key in ("table", "round", "rules", "fairness")}
            played = {bet["key"]: bet["stake"] for bet in payload["bets"]}
            for index, stakes in enumerate([*plan[name], played]):
                id = name if stakes is played else f"{name}/{index}"
                bets = [{"key": key, "stake": stake} for key, stake in stakes.items()]
                wager = {"type": "wager", "id": id, "bets": bets, "stake": sum(stakes.values())}
                payloads.append(common | copy.deepcopy(terms) | wager)
                if stakes is not played:
                    payloads.append(
                        common | {"type": "abandoned", "wager": id, "reason": "timeout"}
                    )
            payload["wager"] = name
        payloads.append(payload)
    return _renumbered(payloads)


def _renumbered(payloads):
    return [payload | {"seq": seq} for seq, payload in enumerate(payloads, 1)]


@cache
def story():
    s = Story()
    s.deposit(1000)
    s.rotate("17")
    s.spin("european", {"ev:red": 10}, "spin")
    s.rotate()
    rounds = s.chain("european", 1, {1: "5", 3: "8"})
    s.place(rounds[1], {"n:1": 10}, "slip")
    s.settle(rounds[1])
    s.place(rounds[3], {"n:1": 10}, "taken back")
    s.cancel_last(rounds[3])
    s.place(rounds[6], {"n:1": 10}, "later")
    s.spin("european", {"ev:red": 10}, "unrevealed")
    plan = {
        "spin": [{"n:17": 100}, {"n:18": 20}],
        "slip": [{"dz:1": 30}],
        "taken back": [{"sp:8-9": 10}],
        "later": [],
        "unrevealed": [{"n:0": 10}],
    }
    return _with_wagers(s, plan)


# The stake, pocket and payout of each abandoned wager. Only a later slip shows the fourth's.
ABANDONED = [(100, "17", 3600), (20, "17", 0), (30, "5", 90), (10, "8", 180), (10, None, None)]


def honest():
    tally = counts(verified=2, unrevealed=1, operator_salted=1, open_slips=1, abandoned=5)
    return {
        "abandoned wagers": Honest(signed(story()), tally | {"entries": len(story())}),
        "a pending wager": Honest(signed(story()[:4]), counts(entries=4, pending_wagers=1)),
    }


def forged():
    def lie(type, id, reason, changes, shows_after=0):
        payloads = copy.deepcopy(story())
        [entry] = [p for p in payloads if p["type"] == type and id in (p.get("id"), p.get("wager"))]
        for name, value in changes.items():
            entry[name] = entry[name] | value if isinstance(value, dict) else value
        return Forged(signed(payloads), entry["seq"] + shows_after, reason)

    start, winner = story()[:4], story()[3]
    return {
        "a spin with other bets than its wager": lie(
            "wager", "spin", "wager", {"bets": [{"key": "ev:black", "stake": 10}]}, 1
        ),
        "a spin under other rules than its wager": lie(
            "wager", "spin", "wager", {"rules": {"pays": {"n": 40}}}, 1
        ),
        "a slip in another round than its wager": lie(
            "wager", "later", "wager", {"round": 5, "fairness": {"nonce": 5}}, 1
        ),
        "a spin of an abandoned wager": lie("spin", "spin", "wager", {"wager": "spin/0"}),
        "no such wager abandoned": lie("abandoned", "spin/0", "wager", {"wager": "other"}),
        "two wagers with one id": Forged(signed(_renumbered([*start, winner])), 5, "wager"),
        "a winning wager signed with a later nonce": lie(
            "wager", "spin/0", "nonce", {"fairness": {"nonce": 2}}
        ),
        "a wager signed with another client seed": lie(
            "wager", "spin/0", "client_seed", {"fairness": {"client_seed": "ours"}}
        ),
        "a wager's stake that is not its bets'": lie("wager", "spin/0", "payout", {"stake": 1}),
        "a fee for an abandoned wager": lie("abandoned", "spin/0", "balance", {"change": -1}),
    }
