"""Opening an account, and moving money through the cashier."""

from thirtysix.house.entries import Entry, EntrySigner, Postings
from thirtysix.house.player import Player
from thirtysix.house.protection import check_not_excluded, shown_limits
from thirtysix.house.seeds import FreshSeeds, activate
from thirtysix.receipts import payloads
from thirtysix.receipts.secrets import Secrets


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


def deposit(player: Player, signer: EntrySigner, amount: int) -> Entry:
    check_not_excluded(player, signer)
    player.check_headroom(amount)
    return signer.enter(
        player, {"type": "deposit", "amount": amount}, Postings(amount, cashier=-amount)
    )


def withdraw(player: Player, signer: EntrySigner, amount: int) -> Entry:
    player.check_funds(amount)
    return signer.enter(
        player, {"type": "withdrawal", "amount": amount}, Postings(-amount, cashier=amount)
    )
