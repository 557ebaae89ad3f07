"""A player at a felt in a real browser."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.harness.server import wait_for

DESKTOP = {"width": 1366, "height": 768}
PHONE = {"width": 390, "height": 844}
SPINS, SLIPS = "**/v1/players/*/spins", "**/v1/players/*/slips"

_LISTEN = """() => {
    const heard = window.heard = {settled: [], refused: []};
    for (const type in heard) {
        document.addEventListener(`thirtysix-${type}`, (event) => heard[type].push(event.detail));
    }
}"""


class Seat:
    """`player` is a Punter, through whom a test asks the service what really happened."""

    def __init__(self, page, player):
        self.page, self.player = page, player
        self.felt = page.locator("thirtysix-felt")
        self.notice, self.alarm = page.locator(".notice"), page.locator(".alarm")
        self.balance, self.stake = page.locator(".balance"), page.locator(".stake")
        self.play, self.panel = page.locator(".play"), page.locator("dialog[open]")
        self.called = page.locator(".called")
        page.evaluate(_LISTEN)

    def ready(self):
        expect(self.page.locator(".table")).to_have_attribute("data-busy", "false")
        return self

    def paint(self, on):
        """A transparent felt is laid out and takes clicks as ever, but costs no drawing."""
        self.felt.evaluate("(felt, on) => { felt.style.opacity = Number(on) }", on)

    def reload(self):
        self.page.reload()
        self.paint(False)
        self.ready()

    def heard(self, event):
        """The details of the element's events of one type, since the player sat down."""
        return self.page.evaluate("type => heard[type]", event)

    def spot(self, key):
        return self.page.locator(f'[data-key="{key}"]')

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def click(self, *keys):
        for key in keys:
            self.spot(key).click()

    def type(self, text):
        box = self.page.locator(".keys input")
        box.fill(text)
        box.press("Enter")

    def spin(self, *keys):
        self.click(*keys)
        self.play.click()
        self.ready()

    def set_token(self, token):
        self.felt.evaluate("(felt, token) => felt.setAttribute('token', token)", token)

    def rig(self, *pockets, size=37):
        """Choose the next pockets, under a seed that the page will take for its own."""
        self.player.rig(*pockets, size=size)
        seed = self.player.get()["seed"]
        name = f"thirtysix {self.player.server.url} {self.player.id} seeds"
        keep = "([name, ...seeds]) => localStorage.setItem(name, JSON.stringify(seeds))"
        self.page.evaluate(keep, [name, seed["client_seed"], seed["commitment"]])

    def entries(self, type):
        return [entry for entry in self.player.journal() if entry["type"] == type]

    def last_stakes(self):
        return {bet["key"]: bet["stake"] for bet in self.entries("spin")[-1]["bets"]}


def hold(page, url):
    """The requests to `url` from now on, each waiting for the test to say what becomes of it."""
    held = []
    page.route(url, lambda route: held.append(route))
    return held


def arrived(page, held, count=1):
    # Playwright hands over requests only during a call of its own.
    wait_for(lambda: page.evaluate("1") and len(held) >= count)
    return held[count - 1]


def serious_violations(page):
    axe = Axe("'already in'") if page.evaluate("'axe' in window") else Axe()
    found = axe.run(page).response["violations"]
    return [
        (violation["id"], [node["html"] for node in violation["nodes"]])
        for violation in found
        if violation["impact"] in ("serious", "critical")
    ]
