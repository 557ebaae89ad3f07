"""Where a felt can stand: the service's own page, and other people's."""

import re

from playwright.sync_api import expect

from tests.felt.seat import Seat, serious_violations
from tests.harness.needs import ROOT
from tests.harness.play import Punter

MANUAL = (ROOT / "docs" / "felt.md").read_text(encoding="utf-8")
API = "https://roulette.example.com"


def test_the_demo_seats_a_new_player_and_loads_nothing_from_elsewhere(demo, browser):
    with browser.new_context(locale="de-DE", reduced_motion="reduce") as context:
        page, asked, complaints = context.new_page(), [], []
        page.on("request", lambda request: asked.append(request.url))
        page.on("console", lambda message: complaints.append(message.text))
        page.goto(demo.url)
        seat = Seat(page, None).ready()
        expect(seat.felt).to_have_attribute("table", "european")
        seat.spin("ev:red")
        [spin] = seat.heard("settled")
        assert spin["demo"] is True

        seat.button("Regeln").click()
        page.get_by_role("combobox", name="Sprache").select_option("en")
        expect(seat.button("Spin")).to_be_enabled()
        page.get_by_role("combobox", name="Table").select_option("american")
        expect(seat.spot("n:00")).to_be_visible()
        expect(seat.felt).to_have_attribute("player", spin["player"])
    assert {url[: len(demo.url) + 1] for url in asked} == {f"{demo.url}/"}
    assert complaints == []


def test_with_real_money_the_page_asks_for_a_token(house, page):
    player = Punter(house)
    page.goto(house.url)
    for token in ("wrong", "“pasted”", player.token):
        page.get_by_label("Player").fill(player.id)
        page.get_by_label("Token").fill(token)
        page.keyboard.press("Enter")
        if token != player.token:
            expect(page.get_by_label("Token")).to_be_empty()
            expect(page.get_by_role("alert")).to_contain_text("has expired or is not valid")
        if token == "wrong":
            assert serious_violations(page) == []
    expect(Seat(page, player).ready().balance).to_have_text("€1,000.00")
    assert player.token not in page.url + page.evaluate("JSON.stringify(localStorage)")


def test_the_manuals_example_plays_from_another_origin(house, site, page):
    player = Punter(house)
    markup = re.search(r"```html\n(.*?)```", MANUAL, re.DOTALL)[1]
    for example, real in {API: house.url, '"p1"': f'"{player.id}"', "TOKEN": player.token}.items():
        assert example in markup
        markup = markup.replace(example, real)
    page.goto(site.publish(markup))
    seat = Seat(page, player).ready()
    seat.rig("17")
    seat.spin("n:17")
    expect(page.locator("output")).to_have_text("17 paid 3600")
    expect(page.locator(".placard")).to_contain_text("La partage")
    expect(page.locator(".cloth")).to_have_css(
        "background-image", re.compile(r"rgb\(23, 55, 110\)")
    )
    expect(seat.balance).to_have_css("color", "rgb(217, 221, 230)")


def test_each_variable_in_the_manual_has_its_default_and_takes_effect(sit):
    seat = sit()
    seat.page.emulate_media(reduced_motion="no-preference")
    defaults = dict(re.findall(r"^\| `(--felt-[\w-]+)` \| `([^`]+)`", MANUAL, re.MULTILINE))
    styles = (ROOT / "app/thirtysix/felt/styles/base.css").read_text(encoding="utf-8")
    assert defaults == dict(re.findall(r"var\((--felt-[\w-]+), ([^)]+)\)", styles))
    for name, part, style, value in [
        ("rail", ".stage", "background-color", "rgb(1, 2, 3)"),
        ("text", ".notice", "color", "rgb(4, 5, 6)"),
        ("red", '[data-key="n:1"] .pocket', "background-color", "rgb(7, 8, 9)"),
        ("black", '[data-pocket="2"]', "fill", "rgb(10, 11, 12)"),
        ("green", '[data-pocket="0"]', "fill", "rgb(13, 14, 15)"),
        ("font", ".play", "font-family", "monospace"),
    ]:
        seat.felt.evaluate("(felt, to) => felt.style.setProperty(...to)", [f"--felt-{name}", value])
        expect(seat.page.locator(part)).to_have_css(style, value)


def test_changing_attributes_reseats_the_player(sit, house):
    seat, other = sit(), Punter(house, 250)
    change = "(felt, to) => Object.entries(to).forEach((pair) => felt.setAttribute(...pair))"
    seat.felt.evaluate(change, {"token": other.token, "player": other.id, "table": "american"})
    expect(seat.balance).to_have_text("€2.50")
    expect(seat.spot("n:00")).to_be_visible()
    seat.felt.evaluate(change, {"table": "<nowhere>"})
    expect(seat.page.get_by_role("status")).to_have_text("This table is not in play.")


def test_a_site_that_the_service_does_not_allow_is_told_so(demo, site, page):
    page.goto(site.embed(demo.url, {}))
    expect(page.get_by_role("status")).to_contain_text("or may not allow this site")
