"""A private spin: every refusal first, then one pocket settles every key."""

from collections.abc import Sequence
from typing import NamedTuple

from thirtysix.house.entries import Entry, EntrySigner, Postings, next_id
from thirtysix.house.player import Player
from thirtysix.house.protection import count_return, count_stake
from thirtysix.house.table_set import TableSet
from thirtysix.receipts import payloads
from thirtysix.receipts.draw import commit, draw
from thirtysix.rules.bets import RawBet
from thirtysix.rules.refusals import Code, Fault, InvalidRequest, Refusal
from thirtysix.rules.settlement import payout_ceiling, payouts, settle
from thirtysix.rules.wheels import color


class Wager(NamedTuple):
    table: str
    bets: Sequence[RawBet]
    nonce: int | None = None  # what the caller expects, if it says
    commitment: str | None = None


def spin(player: Player, signer: EntrySigner, table_set: TableSet, wager: Wager) -> Entry:
    table = table_set.table(wager.table)
    rules = table.rules
    bets = table.read_bets(wager.bets)
    held = player.release(wager.table, None)
    if not bets and not held:
        detail = "a spin needs a bet, unless it is to decide stakes held at this table"
        raise InvalidRequest([Fault("/bets", "too_short", detail)])
    table.check_minimum(bets)
    table.check_maximums(bets)
    table_set.check_not_paused(wager.table)
    player.check_currency(wager.table, table.currency)
    server_seed = signer.secrets.server_seed(player.seed_id)
    commitment, nonce = commit(server_seed), player.next_nonce
    if wager.nonce not in (None, nonce) or wager.commitment not in (None, commitment):
        detail = f"the next spin has nonce {nonce} under commitment {commitment}"
        raise Refusal(Code.SEED_CHANGED, detail)
    stake = sum([bet.stake for bet in bets])
    if stake:
        count_stake(player, signer, stake)
    player.check_funds(stake)
    was_held = sum(bet.stake for bet in held) if held else 0
    if payout_ceiling(bets, rules) + was_held - stake > player.headroom():
        player.check_headroom(max(payouts(bets, rules, held).values()) - stake)

    # Nothing below may refuse: a refusal that depended on the pocket would reveal it.
    pocket = draw(server_seed, player.client_seed, nonce, rules.wheel).pocket
    outcome = settle(bets, pocket, rules, held)
    player.next_nonce += 1
    # A freed stake may be from an earlier day, so as in a round it buys no room under a limit.
    freed = sum(bet["payout"] for bet in outcome.released) if held else 0
    count_return(player, signer.day, outcome.payout - freed)
    into_prison = -was_held
    if outcome.imprisoned:
        player.hold(wager.table, None, outcome.imprisoned)
        into_prison += sum(bet.stake for bet in outcome.imprisoned)
    change = outcome.payout - stake
    body: payloads.SpinBody = {
        "type": "spin",
        "id": next_id(player),
        "table": wager.table,
        "pocket": pocket,
        "color": color(pocket),
        "bets": outcome.bets,
        "released": outcome.released,
        "stake": stake,
        "payout": outcome.payout,
        "rules": rules.raw,
        "fairness": {
            "scheme": "hash-cursor",
            "commitment": commitment,
            "client_seed": player.client_seed,
            "nonce": nonce,
        },
    }
    return signer.enter(player, body, Postings(change, -change - into_prison, 0, into_prison))
