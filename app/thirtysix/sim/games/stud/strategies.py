"""The built-in Caribbean stud strategies. Each could be copied into a user's file as it stands."""

from thirtysix.sim.games.stud.table import StudTable

JACK, QUEEN, KING, ACE = 11, 12, 13, 14


class Always:
    """Raise on every hand."""

    unit: float = 10

    def start_round(self, table: StudTable) -> None:
        table.bet(table.affordable(self.unit))

    def in_round(self, table: StudTable) -> None:
        table.raise_bet()


class Pair(Always):
    """Raise on a pair or better."""

    def in_round(self, table: StudTable) -> None:
        ace_king = table.holds(ACE) > 0 and table.holds(KING) > 0
        if table.hand != "high-card" or (ace_king and self.raises_ace_king(table)):
            table.raise_bet()
        else:
            table.fold()

    def raises_ace_king(self, table: StudTable) -> bool:
        return False


class AceKing(Pair):
    """Raise on ace-king or better."""

    def raises_ace_king(self, table: StudTable) -> bool:
        return True


class AKJ83(Pair):
    """Raise on A-K-J-8-3 or better."""

    def raises_ace_king(self, table: StudTable) -> bool:
        return table.ranks >= (ACE, KING, JACK, 8, 3)


class Wizard(Pair):
    """Raise on a pair or better, and on ace-king by the Wizard of Odds' three rules."""

    def raises_ace_king(self, table: StudTable) -> bool:
        dealer = table.dealer_card
        if dealer >= KING:
            return table.holds(QUEEN) > 0 or table.holds(JACK) > 0
        return table.holds(dealer) > 0 or (table.holds(QUEEN) > 0 and table.ranks[3] > dealer)


STRATEGIES: dict[str, type] = {
    "always": Always,
    "pair": Pair,
    "ace-king": AceKing,
    "akj83": AKJ83,
    "wizard": Wizard,
}
