"""Opening an account, and moving money through the cashier."""

from thirtysix.fairness.vault import Vault
from thirtysix.house.entries import Desk, Entry, Postings
from thirtysix.house.player import Player
from thirtysix.house.protection import check_not_excluded, shown_limits
from thirtysix.house.seeds import FreshSeeds, activate


def shown_player(player: Player, vault: Vault) -> dict[str, object]:
    return {
        "id": player.id,
        "currency": player.currency,
        "balance": player.balance,
        "held": [held._asdict() for held in player.held],
        "seed": player.seed(vault),
        "limits": shown_limits(player),
    }


def create(player: Player, desk: Desk, seeds: FreshSeeds, play_money: int = 0) -> Entry:
    if play_money and not desk.demo:
        raise RuntimeError("only a demo gives play money")
    activate(player, seeds, "server")
    postings = Postings(player=play_money, cashier=-play_money)
    return desk.enter(player, "created", shown_player(player, desk.vault), postings)


def deposit(player: Player, desk: Desk, amount: int) -> Entry:
    check_not_excluded(player, desk)
    player.check_headroom(amount)
    return desk.enter(player, "deposit", {"amount": amount}, Postings(amount, cashier=-amount))


def withdraw(player: Player, desk: Desk, amount: int) -> Entry:
    player.check_funds(amount)
    return desk.enter(player, "withdrawal", {"amount": amount}, Postings(-amount, cashier=amount))
