"""Blackjack, one player against the dealer."""

from typing import Literal

from thirtysix.sim.cards.deck import DECK
from thirtysix.sim.cards.shoe import Shoe
from thirtysix.sim.game import Game, Rules
from thirtysix.sim.games.blackjack.dealer import BlackjackDealer
from thirtysix.sim.games.blackjack.layout import Layout
from thirtysix.sim.games.blackjack.strategies import STRATEGIES


class BlackjackRules(Rules):
    decks: Literal[1, 2, 3, 4, 5, 6, 7, 8] = 6
    natural: Literal["3:2", "6:5", "2:1"] = "3:2"
    soft17: Literal["stand", "hit"] = "stand"


class Blackjack(Game):
    name = "blackjack"
    strategies = STRATEGIES
    rules: BlackjackRules

    def __init__(self) -> None:
        self.rules = BlackjackRules()

    def new_dealer(self) -> BlackjackDealer:
        seat, rules = self.new_seat(), self.rules
        wins, per = map(int, rules.natural.split(":"))
        layout = Layout(seat, rules.decks, hits_soft_17=rules.soft17 == "hit")
        return BlackjackDealer(seat, layout, Shoe(rules.decks, behind_cut=DECK // 2), wins, per)
