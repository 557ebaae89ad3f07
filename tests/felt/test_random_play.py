"""Seeded random play in two tabs, held against the journal after every step."""

import random
from collections import Counter

import pytest
from playwright.sync_api import expect

from tests.felt.seat import SLIPS, SPINS
from tests.harness.effort import effort
from tests.harness.play import ok, rig_rounds, spin_round

STEPS = effort(10, 40)
TABLES = ["prison", "french", "american"]
KEYS = ["n:0", "n:17", "sp:16-17", "co:1-2-4-5", "dz:2", "col:3", "ev:red", "ev:black", "ev:odd"]
SHOWN = """async (felt) => {
    await felt.refresh();
    const all = (selector) => [...felt.shadowRoot.querySelectorAll(selector)];
    const chips = (pile) => Object.fromEntries(
        all(`.board .${pile}`).map((c) => [c.closest(".spot").dataset.key, +c.dataset.amount]),
    );
    return {
        table: felt.getAttribute("table"),
        shared: all(".table")[0].dataset.mode == "shared",
        balance: all(".balance")[0].textContent,
        stake: all(".stake")[0].textContent,
        alarm: all(".alarm")[0].textContent,
        recent: all(".recent .pocket").map((badge) => badge.firstChild.data),
        ...Object.fromEntries(["laid", "placed", "held"].map((pile) => [pile, chips(pile)])),
    };
}"""
HISTORY = """async (felt) => {
    const find = (selector) => felt.shadowRoot.querySelector(selector);
    find("dialog").replaceChildren();
    find('[data-panel="history"]').click();
    while (!find(".entry") || find(".entries + div").textContent) {
        await new Promise((go) => setTimeout(go, 5));
    }
    find("dialog").close();
    return [...find(".entries").children].map((row) => [
        +row.dataset.seq,
        row.querySelector(".pocket")?.firstChild.data ?? null,
        row.querySelector(".amount").textContent,
    ]);
}"""


def euros(amount, sign=False):
    mark = "−" if amount < 0 else "+" if sign and amount else ""
    return f"{mark}€{abs(amount) // 100:,}.{abs(amount) % 100:02}"


def by_key(bets):
    stakes = Counter()
    for bet in bets:
        stakes[bet["key"]] += bet["stake"]
    return stakes


def history_row(entry):
    """A stake counts in the net result when it is decided, so one en prison does not yet."""
    if "pocket" not in entry:
        return [entry["seq"], None, euros(entry["change"], sign=True)]
    bets = entry.get("bets") or [bet for slip in entry.get("slips", []) for bet in slip["bets"]]
    decided = [bet for bet in bets + entry["released"] if bet["result"] != "prison"]
    net = sum(bet["payout"] - bet["stake"] for bet in decided)
    return [entry["seq"], entry["pocket"], euros(net, sign=True)]


class Session:
    def __init__(self, house, seats, seed):
        self.house, self.seats, self.player = house, seats, seats[0].player
        self.random = random.Random(seed)
        self.staked = []  # what the cloth showed at each press that the service took

    def shown(self, seat):
        return seat.ready().felt.evaluate(SHOWN)

    def tap(self, seat):
        seat.click(*self.random.sample(KEYS, self.random.randint(1, 3)))

    def tool(self, seat):
        name = self.random.choice(["Undo", "Clear", "Double", "Rebet", "Take back"])
        if seat.button(name).count():
            seat.button(name).dispatch_event("click")

    def press(self, seat, loss=None):
        self.tap(seat)
        shown = self.shown(seat)
        if loss:

            def drop(route):
                if loss == "reply":
                    route.fetch()
                route.abort()

            seat.page.route(SLIPS if shown["shared"] else SPINS, drop, times=1)
        seat.play.click()
        seat.ready()
        self.staked.append(("slip" if shown["shared"] else "spin", shown["table"], shown["laid"]))

    def press_and_lose_the_request(self, seat):
        self.press(seat, "request")

    def press_and_lose_the_reply(self, seat):
        self.press(seat, "reply")

    def press_offline(self, seat):
        self.tap(seat)
        seat.page.context.set_offline(True)
        seat.play.click()
        expect(seat.notice).to_contain_text("Nothing was staked.")
        seat.page.context.set_offline(False)

    def reload(self, seat):
        table, laid = seat.felt.get_attribute("table"), self.shown(seat)["laid"]
        seat.reload()
        seat.set(table=table)
        assert self.shown(seat)["laid"] == laid

    def change_table(self, seat):
        seat.set(table=self.random.choice(TABLES))

    def change_mode(self, seat):
        seat.page.locator('.modes [aria-pressed="false"]').click()

    def end_round(self, seat):
        spin_round(self.house, seat.felt.get_attribute("table"))

    def deposit(self, _):
        ok(self.player.transfer("deposits", self.random.randint(1, 5000)))

    def rotate(self, _):
        self.player.rotate(f"{self.random.getrandbits(128):032x}")

    def step(self):
        weights = {
            self.tap: 2,
            self.tool: 3,
            self.press: 5,
            self.press_and_lose_the_request: 1,
            self.press_and_lose_the_reply: 1,
            self.press_offline: 1,
            self.reload: 1,
            self.change_table: 2,
            self.change_mode: 3,
            self.end_round: 3,
            self.deposit: 1,
            self.rotate: 1,
        }
        [act] = self.random.choices(list(weights), list(weights.values()))
        seat = self.random.choice(self.seats)
        print(act.__name__, "in tab", self.seats.index(seat))
        act(seat)
        seat.ready()
        return seat

    def check(self, acted):
        journal, account = self.player.journal(), self.player.get()
        bets = [e for e in journal if e["type"] in ("spin", "slip")]
        assert [(e["type"], e["table"], by_key(e["bets"])) for e in bets] == self.staked
        ended = {e["id"] for e in journal if e["type"] == "cancellation"}
        ended |= {slip["id"] for e in journal for slip in e.get("slips", [])}
        riding = [e for e in bets if e["type"] == "slip" and e["id"] not in ended]

        for seat in self.seats:
            shown = self.shown(seat)
            table, shared = shown["table"], shown["shared"]
            placed = by_key(b for s in riding if shared and s["table"] == table for b in s["bets"])
            held = [s for s in account["held"] if (s["table"], bool(s["round"])) == (table, shared)]
            if shared:
                listed = ok(self.house.anyone.get(f"/v1/tables/{table}/rounds"))["items"]
                recent = [round["pocket"] for round in listed if "pocket" in round]
            else:
                recent = [e["pocket"] for e in bets[::-1] if "pocket" in e and e["table"] == table]
            assert shown == shown | {
                "balance": euros(journal[-1]["balance"]),
                "stake": euros(placed.total() + sum(shown["laid"].values())),
                "placed": placed,
                "held": by_key(held),
                "recent": recent[:14],
                "alarm": "",
            }
        rows = [history_row(e) for e in journal[::-1] if e["type"] in ("spin", "round", "deposit")]
        assert acted.felt.evaluate(HISTORY) == rows[:25]


@pytest.mark.timeout(900)
@pytest.mark.parametrize("seed", effort([1], [1, 2]))
def test_the_felt_equals_the_journal_after_every_step(sit, house, other_tab, seed):
    # A stake en prison to start with, since chance would seldom bring one.
    rig_rounds(house, "prison", "0")
    first = sit("prison", mode="shared")
    session = Session(house, [first, sit("prison", first.player, on=other_tab)], seed)
    first.click("ev:even")
    session.press(first)
    session.end_round(first)
    session.check(first)
    for _ in range(STEPS):
        session.check(session.step())
    assert {kind for kind, _, _ in session.staked} == {"spin", "slip"}
