"""Phones, keyboards, screen readers, reduced motion and languages."""

import pytest
from playwright.sync_api import expect

from tests.felt.seat import PHONE, serious_violations

SIDEWAYS = """felt =>
    [document.documentElement, felt.shadowRoot.querySelector("dialog[open] .panel")]
        .map((node) => node ? node.scrollWidth - node.clientWidth : 0)"""
# Every spot that some run of arrow keys leads to. It starts where Tab arrives.
REACHABLE = """board => {
    const reached = new Set([board.querySelector('[tabindex="0"]')]);
    for (const spot of reached) {
        for (const key of ["ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight"]) {
            spot.focus({preventScroll: true});
            spot.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
            reached.add(board.getRootNode().activeElement);
        }
    }
    return reached.size;
}"""
SPOKEN = {
    "fr": ("Lancer", "17 noir", "1\u202f035,00\u00a0€"),
    "de": ("Drehen", "17 schwarz", "1.035,00\u00a0€"),
    "es": ("Girar", "17 negro", "1035,00\u00a0€"),
}


def tab_to(page, target):
    for _ in range(20):
        page.keyboard.press("Tab")
        if target.evaluate("node => node.matches(':focus')"):
            return
    raise AssertionError("Tab does not lead there")


def test_axe_finds_nothing_serious_on_the_table_or_its_panels(sit, page):
    seat = sit("american")
    seat.rig("17", size=38)
    seat.spin("n:17", "ev:red")
    seat.paint(True)
    assert serious_violations(page) == []
    for panel in ("History", "Rules", "Fairness"):
        seat.button(panel).click()
        if panel == "Fairness":
            seat.button("Reveal and check").click()
        expect(seat.panel.locator("table")).to_be_visible()
        assert serious_violations(page) == []
        seat.button("Close").click()
        expect(seat.button(panel)).to_be_focused()


def test_a_phone_plays_a_round_with_no_sideways_scroll(sit, phone):
    seat = sit("tight", on=phone, mode="shared")
    zero, last = seat.spot("n:0").bounding_box(), seat.spot("col:2").bounding_box()
    assert zero["y"] < last["y"] < last["y"] + last["height"] < seat.play.bounding_box()["y"]
    expect(seat.play).to_be_in_viewport(ratio=1)
    seat.button("Racetrack").tap()
    seat.button("Zéro").tap()
    seat.play.tap()
    expect(seat.button("Take back")).to_be_enabled()
    assert seat.player.balance == 99_600
    seat.paint(True)
    assert serious_violations(phone) == []
    seat.paint(False)
    for width in (PHONE["width"], 320):
        phone.set_viewport_size({"width": width, "height": 640})
        assert seat.felt.evaluate(SIDEWAYS) == [0, 0]
    for panel in ("Rules", "Fairness"):
        seat.button(panel).tap()
        assert seat.felt.evaluate(SIDEWAYS) == [0, 0]
        seat.button("Close").tap()


def test_a_whole_game_by_keyboard_is_announced(sit, page):
    seat = sit()
    seat.rig("2")
    tab_to(page, seat.spot("n:0"))
    for press, key in [("ArrowRight", "sp:0-2"), ("ArrowRight", "n:2"), ("ArrowUp", "sp:2-3")]:
        page.keyboard.press(press)
        expect(seat.spot(key)).to_be_focused()
        page.keyboard.press("Enter")
    page.keyboard.press("Delete")
    expect(seat.spot("n:2")).to_have_accessible_name(
        "Straight up 2, black, pays 35 to 1, €1.00 staked"
    )
    tab_to(page, page.get_by_role("radio", name="€1.00", exact=True))
    page.keyboard.press("ArrowRight")
    expect(page.get_by_role("radio", name="€5.00")).to_be_checked()
    tab_to(page, seat.play)
    page.keyboard.press("Space")
    expect(page.get_by_role("status")).to_have_text("2 black. Paid €54.00. Balance €1,052.00")
    expect(seat.play).to_be_focused()


@pytest.mark.parametrize(
    ("wheel", "size", "spots"), [("european", None, 157), ("american", PHONE, 161)]
)
def test_arrow_keys_reach_every_spot(sit, page, wheel, size, spots):
    if size:
        page.set_viewport_size(size)
    sit(wheel)
    assert page.locator(".board").evaluate(REACHABLE) == spots


def test_shape_repeats_colour_and_less_motion_means_none(sit, page):
    seat = sit()
    shape = "node => { const s = getComputedStyle(node); return s.borderRadius + s.borderStyle }"
    shapes = {seat.spot(key).locator(".pocket").evaluate(shape) for key in ("n:0", "n:1", "n:2")}
    assert len(shapes) == 3
    seat.felt.evaluate("felt => felt.style.setProperty('--felt-landing-seconds', 600)")
    seat.spin("n:1", "ev:red", "ev:black")
    expect(seat.called).not_to_be_empty()
    assert seat.felt.evaluate("felt => felt.shadowRoot.getAnimations().length") == 0


@pytest.mark.parametrize("language", SPOKEN)
def test_the_felt_speaks_each_of_the_services_languages(sit, house, page, language):
    spin, result, balance = SPOKEN[language]
    seat = sit(lang=language)
    seat.rig("17")
    seat.click("n:17")
    seat.button(spin).click()
    expect(seat.notice).to_contain_text(result)
    assert seat.balance.text_content() == balance
    expect(page.locator(".stage")).to_have_attribute("lang", language)
    served = house.anyone.get(
        "/v1/tables/european/keys/dz:1", headers={"Accept-Language": language}
    )
    assert seat.spot("dz:1").get_attribute("aria-label").startswith(served.json()["name"])


def test_every_language_has_every_phrase_with_the_same_blanks(sit, house, page):
    sit()
    blanks = """async (url) => Object.entries((await import(url)).default)
        .map(([name, text]) => [name, ...(text.match(/{\\w+}/g) ?? []).sort()].join()).sort()"""
    english, *others = (
        page.evaluate(blanks, f"{house.url}/felt/languages/{code}.js") for code in ("en", *SPOKEN)
    )
    assert "paid,{amount}" in english
    assert others == [english] * 3
