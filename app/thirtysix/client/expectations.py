"""What a reply must say, given what was asked. Each check raises a Flaw."""

from collections.abc import Sequence

from thirtysix.client.player_history import accusation
from thirtysix.client.transport import Json
from thirtysix.receipts.draw import draw
from thirtysix.receipts.flaws import Flaw, Reason, expect, shown
from thirtysix.replies import RevealedSeed, Round, Slip, Spin
from thirtysix.rules.bets import RawBet, read_bets
from thirtysix.rules.refusals import InvalidRequest
from thirtysix.rules.wheels import WHEELS, Wheel
from thirtysix.verify.one_receipt import check_reveal

_WHEELS: dict[str, Wheel] = {str(name): wheel for name, wheel in WHEELS.items()}


def as_asked(reply: object, **asked: object) -> None:
    """A value of None was not asked for."""
    for name, value in asked.items():
        if value is not None:
            expect(Reason.REPLY, f"the {name}", getattr(reply, name), value)


def same_bets(entry: Spin | Slip, sent: Sequence[RawBet]) -> None:
    try:
        asked = [(key.text, stake) for key, stake in read_bets(sent, _WHEELS[entry.rules.wheel])]
    except InvalidRequest as refusal:
        raise Flaw(Reason.REPLY, f"it took bets that it should refuse: {refusal}") from None
    expect(Reason.REPLY, "the list of bets", [(bet.key, bet.stake) for bet in entry.bets], asked)


def same_draw(slip: Slip, round: Round) -> None:
    """All that decides a round's pocket was fixed before the house saw the slip."""
    for name in ("commitment", "client_seed"):
        published = getattr(round.fairness, name)
        expect(Reason.ROUND_TERMS, f"the round's {name}", getattr(slip.fairness, name), published)
    expect(Reason.ROUND_TERMS, "the round's wheel", slip.rules.wheel, round.rules.wheel)


def entry_view(id: str, payload: Json) -> Json:
    expect(Reason.REPLY, "the id", payload.get("id"), id)
    return payload


def slip_view(slip_id: str, payload: Json) -> Json:
    """The signed fields of a slip as it stands, from the latest entry about it."""
    if payload["type"] not in ("round", "refund"):
        return entry_view(slip_id, payload)
    own = next((slip for slip in payload["slips"] if slip["id"] == slip_id), None)
    if own is None:
        raise Flaw(Reason.REPLY, f"its receipt says nothing of slip {shown(slip_id)}")
    shared = {name: payload[name] for name in payload.keys() - {"slips", "held", "amount"}}
    return {**shared, **own, "status": "settled" if payload["type"] == "round" else "refunded"}


def true_round(round: Round) -> Round:
    """A round has no receipt, but once its seed is out its pocket can be drawn again."""
    fairness, wheel = round.fairness, _WHEELS.get(round.rules.wheel)
    try:
        expect(Reason.NONCE, "the round's nonce", fairness.nonce, round.number)
        expect(Reason.CLIENT_SEED, "the client seed", fairness.client_seed, round.chain.salt)
        if round.pocket is not None or round.status in ("settled", "void"):
            seed = fairness.server_seed or ""
            check_reveal(seed, fairness.commitment)
            if round.status != "void" and wheel and fairness.scheme == "hash-cursor":
                drawn = draw(seed, fairness.client_seed, round.number, wheel).pocket
                expect(Reason.POCKET, f"round {round.number}'s pocket", round.pocket, drawn)
    except Flaw as flaw:
        raise accusation(flaw) from None
    return round


def true_seed(seed: RevealedSeed) -> RevealedSeed:
    try:
        check_reveal(seed.server_seed, seed.commitment)
    except Flaw as flaw:
        raise accusation(flaw) from None
    return seed
