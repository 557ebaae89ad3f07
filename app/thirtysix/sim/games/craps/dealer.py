"""Rolling the dice and paying the bets."""

from thirtysix.sim.dealer import Dealer
from thirtysix.sim.events import note
from thirtysix.sim.games.craps.bets import POINTS
from thirtysix.sim.games.craps.layout import OFF, Layout
from thirtysix.sim.games.craps.spots import NOWHERE, NUMBERS, PRICED_STAKE, ROLLS, Spot
from thirtysix.sim.games.craps.table import CrapsTable
from thirtysix.sim.player import IN_ROUND, START_ROUND, Player
from thirtysix.sim.seat import Seat


class Stickman(Dealer):
    def __init__(self, seat: Seat, layout: Layout) -> None:
        super().__init__(seat, CrapsTable(seat, layout))
        self.layout = layout
        self.totals = [sum(dice) for dice in ROLLS]
        self.is_point = [total in POINTS for total in range(NUMBERS)]
        self.playing_out = False

    def welcome(self) -> None:
        self.layout.clear()
        self.playing_out = False

    def play_round(self, player: Player) -> None:
        hook = START_ROUND
        while hook == START_ROUND or self.layout.point != OFF:
            self.seat.open_betting()
            player.call(hook, self.table)
            self._roll()
            hook = IN_ROUND

    def play_out(self) -> None:
        self.playing_out = True
        while self.seat.cash < self.seat.bankroll:
            self._roll()

    def _roll(self) -> None:
        layout = self.layout
        roll = layout.roll = self.stream.below(len(self.totals))
        total = layout.total = self.totals[roll]
        self.seat.rolls += 1
        note(self.seat, "roll {} ({}-{})", total, roll // 6 + 1, roll % 6 + 1)
        standing = 0
        for index in range(layout.count):
            spot = layout.spots[layout.in_play[index]]
            if spot.decided_by >> roll & 1 and spot.stake:
                self._decide(spot, spot.pays[roll])
            spot.in_play = spot.stake > 0
            layout.in_play[standing] = spot.place
            standing += spot.in_play
        layout.count = standing
        self.seat.mark()
        if self.is_point[total]:
            self._move_to_number(total)
        self._move_puck(total)

    def _decide(self, spot: Spot, price: int) -> None:
        is_odds = spot.backs != NOWHERE
        if spot.off_on_come_out and self.layout.point == OFF:
            if is_odds:  # the bet that they back is decided, so they cannot stay
                self.layout.give_back(spot)
            return
        stake = spot.stake
        self.seat.settle(spot.name, stake, stake * price // PRICED_STAKE, 0 if is_odds else stake)
        if spot.fee:
            self.seat.settle(spot.fee_name, spot.fee_on(stake), 0, 0)
        if price and spot.stays_up and not self.playing_out:
            self.seat.cash -= stake
        else:
            spot.stake = 0

    def _move_to_number(self, total: int) -> None:
        for box in self.layout.boxes:
            if box.stake:
                note(self.seat, "move {:money} on {} to {}", box.stake, box.name, total)
                self.layout.add(self.layout.spots[box.travels_to[total]], box.stake)
                box.stake = 0

    def _move_puck(self, total: int) -> None:
        layout = self.layout
        if layout.point == OFF:
            if self.is_point[total]:
                layout.point = total
                note(self.seat, "point is {}", total)
        elif total == 7 or total == layout.point:
            note(self.seat, "seven out" if total == 7 else "point made")
            layout.shooter += total == 7
            layout.point = OFF
