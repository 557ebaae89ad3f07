"""Opening an account, and moving money through the cashier."""

from typing import Literal, NamedTuple

from thirtysix.house.entries import Entry, EntrySigner, Postings
from thirtysix.house.player import Player
from thirtysix.house.protection import check_not_excluded, shown_limits
from thirtysix.house.seeds import FreshSeeds, activate
from thirtysix.receipts import payloads
from thirtysix.receipts.secrets import Secrets
from thirtysix.rules.refusals import Code, Refusal


def shown_account(player: Player, secrets: Secrets) -> payloads.Account:
    return {
        "id": player.id,
        "held": [
            {"table": table, "round": round, "key": key, "stake": stake}
            for table, round, key, stake, _ in player.held
        ],
        "seed": player.seed(secrets),
        "limits": shown_limits(player),
        "in_play": player.in_play,
        "frozen": player.frozen,
        "wallet": "seamless" if player.seamless else "transfer",
    }


def shown_player(player: Player, secrets: Secrets) -> dict[str, object]:
    return {
        "currency": player.currency,
        "balance": player.balance,
        **shown_account(player, secrets),
    }


def create(player: Player, signer: EntrySigner, seeds: FreshSeeds, play_money: int = 0) -> Entry:
    if play_money and not signer.demo:
        raise RuntimeError("only a demo gives play money")
    activate(player, seeds, "server")
    postings = Postings(player=play_money, cashier=-play_money)
    return signer.enter(
        player, {"type": "created", **shown_account(player, signer.secrets)}, postings
    )


class Terms(NamedTuple):
    """What the operator says of a transfer, besides its amount."""

    kind: Literal["payment", "adjustment"] = "payment"
    reference: str | None = None
    currency: str | None = None  # as the operator expects it


PAYMENT = Terms()


def deposit(player: Player, signer: EntrySigner, amount: int, terms: Terms = PAYMENT) -> Entry:
    _check(player, terms)
    # An excluded player can still be given what they are due, and withdraw it.
    if terms.kind != "adjustment":
        check_not_excluded(player, signer)
    player.check_headroom(amount)
    body = _body({"type": "deposit", "amount": amount}, terms)
    return signer.enter(player, body, Postings(amount, cashier=-amount))


def withdraw(
    player: Player, signer: EntrySigner, asked: int | None, terms: Terms = PAYMENT
) -> Entry:
    """None asks for the whole balance."""
    _check(player, terms)
    amount = asked or player.balance
    if not amount:
        detail = f"there is nothing to withdraw: the balance is 0, with {player.in_play} in play"
        raise Refusal(Code.INSUFFICIENT_FUNDS, detail, balance=0, in_play=player.in_play)
    player.check_funds(amount)
    body = _body({"type": "withdrawal", "amount": amount}, terms)
    if player.in_play or asked is None:
        body["in_play"] = player.in_play
    return signer.enter(player, body, Postings(-amount, cashier=amount))


def _check(player: Player, terms: Terms) -> None:
    if player.seamless:
        detail = "this player's money is in the operator's wallet: move it there"
        raise Refusal(Code.WALLET_MODE, detail)
    if terms.currency not in (None, player.currency):
        detail = f"this transfer is in {terms.currency}, and the player holds {player.currency}"
        raise Refusal(Code.CURRENCY_MISMATCH, detail)
    player.check_not_frozen()


def _body(body: payloads.TransferBody, terms: Terms) -> payloads.TransferBody:
    if terms.kind != "payment":
        body["kind"] = terms.kind
    if terms.reference is not None:
        body["reference"] = terms.reference
    return body
