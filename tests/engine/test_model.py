"""Any sequence of commands, in batches of any size, against a simple model of the money."""

import asyncio
import itertools
from collections import Counter

import orjson
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.harness import rulebook
from tests.harness.play import bets
from tests.harness.server import SECRET, sql
from thirtysix.engine import commands
from thirtysix.engine.commands import Asker
from thirtysix.engine.floor import publish
from thirtysix.engine.opening import open_pit
from thirtysix.engine.service import Service
from thirtysix.house.player import Player
from thirtysix.house.seeds import FreshSeeds
from thirtysix.house.spin import Wager
from thirtysix.rules.refusals import Refusal
from thirtysix.rules.tables import Table

TABLES = {
    rule: Table(zero_rule=rule, max_total=600) for rule in ("none", "la-partage", "en-prison")
}
KEYS = ["n:0", "n:17", "sp:1-36", "dz:2", "col:3", "ev:red", "ev:odd", "ev:high"]
STAKES = st.dictionaries(st.sampled_from([*KEYS, "sp:1"]), st.integers(8, 250), max_size=3)
ACTION = st.one_of(
    st.tuples(st.sampled_from(["deposit", "withdraw"]), st.integers(1, 1500)),
    st.tuples(st.just("spin"), st.tuples(st.sampled_from(list(TABLES)), STAKES)),
    st.tuples(st.just("spin"), st.tuples(st.just("en-prison"), STAKES)),
    st.tuples(st.just("rotate"), st.sampled_from(["a", "b"])),
)
STEP = st.tuples(st.integers(0, 1), st.none() | st.sampled_from("xyz"), ACTION)


class Account:
    """Predicts each answer. It learns pockets from the replies, and checks them at the reveal."""

    def __init__(self):
        self.balance, self.held, self.pockets, self.answered = 0, {}, [], {}

    def check(self, key, action, answer):
        name, argument = action
        if (name, key) in self.answered:
            first, reply = self.answered[name, key]
            assert answer == (reply if first == repr(argument) else "idempotency_conflict")
        elif code := self.refusal(name, argument):
            assert answer == code
        else:
            getattr(self, name)(argument, answer)
            assert answer["balance"] == self.balance
            if key:
                self.answered[name, key] = repr(argument), answer

    def refusal(self, name, argument):
        needed = argument if name == "withdraw" else 0
        if name == "spin":
            table, stakes = argument
            needed = sum(stakes.values())
            if "sp:1" in stakes or not (stakes or (self.held and table == "en-prison")):
                return "invalid_request"
            if min(stakes.values(), default=10) < 10:
                return "below_minimum"
            if needed > 600:
                return "above_maximum"
        return "insufficient_funds" if needed > self.balance else None

    def deposit(self, amount, _reply):
        self.balance += amount

    def withdraw(self, amount, _reply):
        self.balance -= amount

    def spin(self, wager, reply):
        (table, stakes), pocket = wager, reply["pocket"]
        self.pockets.append(pocket)
        assert reply["fairness"]["nonce"] == len(self.pockets)
        if table == "en-prison":
            self.balance += sum(s for key, s in self.held.items() if rulebook.wins(key, pocket))
            self.held = {}
        for key, stake in stakes.items():
            result, payout = rulebook.outcome(key, stake, pocket, table)
            self.balance += payout - stake
            if result == "prison":
                self.held[key] = stake

    def rotate(self, _client_seed, reply):
        seeds = reply["revealed"]["server_seed"], reply["revealed"]["client_seed"]
        drawn = [rulebook.pocket_of(*seeds, n + 1) for n in range(reply["revealed"]["spins"])]
        assert self.pockets == drawn
        self.pockets = []


async def send(service, player, key, action):
    name, argument = action
    asker = Asker(player, None, key, repr(argument).encode())
    if name == "spin":
        command = commands.spin(asker, Wager(argument[0], bets(argument[1])))
    elif name == "rotate":
        command = commands.rotate(asker, argument, service.pit.new_seed_id())
    else:
        command = getattr(commands, name)(asker, argument)
    try:
        return orjson.loads((await service.writer.submit(command)).json())
    except Refusal as refusal:
        return refusal.code


async def play(service, ids, batches, seen):
    accounts = {id: Account() for id in ids}
    for id in ids:
        await service.writer.submit(commands.create(service.pit, Player(id, "EUR", "epoch")))
    opening = [(0, None, ("deposit", 20_000))]
    closing = [(who, None, ("rotate", "end")) for who in (0, 1)]
    for batch in (opening, *batches, closing):
        sent = [send(service, ids[who], key, action) for who, key, action in batch]
        for (who, key, action), answer in zip(batch, await asyncio.gather(*sent), strict=True):
            accounts[ids[who]].check(key, action, answer)
            seen.update([answer] if isinstance(answer, str) else [])
            seen["held"] += bool(accounts[ids[who]].held)
    for id, account in accounts.items():
        player = await service.history.player(id)
        assert player.balance == account.balance
        assert {held.key: held.stake for held in player.held} == account.held
    return accounts.values()


def test_any_commands_agree_with_the_model_and_leave_the_books_at_zero(store):
    numbers, accounts, seen = itertools.count(), [], Counter()
    opened = open_pit(store if isinstance(store, str) else store / "thirtysix.db", SECRET, False)

    async def start():
        pit = await opened.__aenter__()
        # Seeded like the commands, so that a failure comes back the same.
        pit.new_seed_id = lambda: pit.vault.seed_id(next(numbers).to_bytes(8))
        pit.fresh_seeds = lambda: FreshSeeds(pit.new_seed_id(), pit.new_seed_id(), "first")
        await publish(pit, TABLES)
        return Service(pit)

    with asyncio.Runner() as runner:
        service = runner.run(start())

        @settings(max_examples=60)
        @given(st.lists(st.lists(STEP, min_size=1, max_size=30), min_size=4, max_size=8))
        def check(batches):
            ids = [f"p{next(numbers)}" for _ in range(2)]
            accounts.extend(runner.run(play(service, ids, batches, seen)))

        try:
            check()
        finally:
            runner.run(service.stop())
            runner.run(opened.__aexit__(None, None, None))

    query = "SELECT sum(to_player), sum(to_held), sum(to_house + to_cashier) FROM entries"
    [(with_players, held, elsewhere)] = sql(store, query)
    assert with_players == sum(account.balance for account in accounts)
    assert held == sum(sum(account.held.values()) for account in accounts)
    assert with_players + held + elsewhere == 0
    assert {"held", "insufficient_funds", "idempotency_conflict", "invalid_request"} <= set(+seen)
