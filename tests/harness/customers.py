"""An operator's customer, launched at a test server whose wallet is the strict one."""

import uuid

from tests.harness.play import Punter, ok
from tests.harness.server import wait_for
from tests.harness.wallet import Gate


def calls(server, **filters):
    """Oldest first."""
    page = ok(server.op.get("/v1/wallet/calls", params={"limit": 1000, **filters}))
    found = page["items"]
    while page["next"]:
        page = ok(server.op.get("/v1/wallet/calls", params={"limit": 1000, "cursor": page["next"]}))
        found += page["items"]
    return found[::-1]


class Customer(Punter):
    def __init__(self, server, wallet, funds=10_000, currency="EUR", **fields):
        self.server, self.wallet, self.currency = server, wallet, currency
        self.name = f"auth0|{uuid.uuid4().hex}"
        wallet.books.balances[self.name] = funds
        self.launch(**fields)

    def launch(self, **fields):
        body = {"customer": self.name, "currency": self.currency, **fields}
        self.launched = ok(self.server.op.post("/v1/launches", json=body))
        self.id, self.token = self.launched["player"], self.launched["token"]
        self.path = f"/v1/players/{self.id}"

    @property
    def funds(self):
        return self.wallet.books.balances[self.name]

    def plan(self, kind, *fates):
        self.wallet.plan(self.name, kind, *fates)

    def held(self, meanwhile, bet, after=True):
        """Starts a bet, and holds its debit at the wallet. Gives the gate and the future reply."""
        self.plan("bet", gate := Gate(after))
        reply = meanwhile(bet)
        assert gate.reached.wait(30)
        return gate, reply

    def sent(self, *kinds):
        return self.wallet.sent(self.name, *kinds or ("bet", "win", "finish", "rollback"))

    def calls(self):
        return calls(self.server, player=self.id)

    def states(self):
        return [(call["kind"], call["state"]) for call in self.calls()]

    def settled(self):
        """Each call's kind and state, once none is pending or owed."""
        wait_for(lambda: not {"pending", "owed"} & {state for _, state in self.states()})
        return self.states()

    def story(self):
        """The types of their entries, with each abandoned wager's reason in its place."""
        told = [entry.get("reason") or entry["type"] for entry in self.journal()]
        return [type for type in told if type not in ("created", "rotation")]
