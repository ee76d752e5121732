"""On a small screen, with the longest names, what a player needs is in view and the board keeps still."""

import os

import pytest
from playwright.sync_api import expect

from tests.browser.backstage import run_out
from tests.browser.tab import drop_out, ranked_game
from tests.support.fleets import FLEETS, OCCUPIED
from tests.support.players import ok

pytestmark = pytest.mark.xdist_group("browser")

SCREENS = [(360, 560), (667, 375), (768, 1024), (1366, 625)]

# For each selector: nothing if its first match is whole on the screen, and otherwise what is wrong.
FAULTS = """selectors => {
  const shown = [...document.querySelectorAll("body *")].filter(one => one.checkVisibility());
  const { clientWidth, scrollWidth } = document.documentElement;
  const sea = document.querySelector(".waters .sea");
  const meets = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const over = shown.filter(one => !one.contains(sea) && !sea.contains(one) && !one.closest(".unseen")
    && meets(one.getBoundingClientRect(), sea.getBoundingClientRect()));
  return [
    ...selectors.flatMap(selector => {
      const element = shown.find(one => one.matches(selector));
      if (!element) return `${selector} is missing`;
      const { left, top, right, bottom } = element.getBoundingClientRect();
      if (left < 0 || top < 0 || right > clientWidth || bottom > innerHeight) return `${selector} is cut off`;
      return element.scrollWidth > element.clientWidth + 1 ? `${selector} overflows` : [];
    }),
    ...over.map(one => `${one.tagName}.${one.className} covers the board`),
    ...(scrollWidth > clientWidth ? ["the page scrolls sideways"] : []),
  ];
}"""
ALWAYS = [".waters .board", ".status", ".status h1", ".detail"]
TIMER = ".status [role=timer]"


def stages(tab, service, me, rival):
    """Plays a ranked game. Yields each state's name, with what must be in view besides `ALWAYS`."""
    game = ranked_game(me, rival, ruleset="ten_ship")
    for player in (me, rival):
        ok(player.place(game, FLEETS["ten_ship"]))
    tab.go(f"/games/{game}", "Place your fleet")
    yield "placing", [TIMER, ".helm", "p.aside"]
    drop_out(rival, game)
    expect(tab.main.locator(".warnings")).to_be_visible()
    yield "away", [TIMER, ".helm", ".warnings"]

    for player in (me, rival):
        seen = ok(player.act(game, "ready"))
    if seen["turn"]["seat"] != seen["you"]:
        ok(me.fire(game, "A10"))
    # A run that sinks every kind of ship. It spares two, so that an automatic shot cannot end the game.
    for square in [*OCCUPIED["ten_ship"][:-2], "J10"]:
        ok(rival.fire(game, square))
    expect(tab.own_square("J10")).to_have_attribute("data-mark", "miss")
    for square in ["A5", "B5", "A1"]:
        tab.fire(square)
    yield "battle", [TIMER]
    tab.square("A5").click()
    expect(tab.toast).to_contain_text("already fired")
    yield "objection", [TIMER, "#toasts .toast"]

    tab.fire("J9")
    run_out(service, game)
    expect(tab.main.locator(".warnings")).to_contain_text("ran out of time")
    yield "warning", [TIMER, ".warnings"]

    ok(me.act(game, "leave"))
    tab.sees("You lost")
    yield "ending", [".ending button", ".rating-changes"]


@pytest.mark.parametrize(("width", "height"), SCREENS)
def test_the_board_the_timer_and_the_status_are_in_view_together(
    open_tab, service, api, tmp_path, width, height
):
    me, rival = (api.account(f"W{number}{width}".ljust(24, "W")) for number in (1, 2))
    phone = width < 1000
    tab = open_tab(me, viewport={"width": width, "height": height}, has_touch=phone, is_mobile=phone)
    faults, places = {}, {}
    for name, needed in stages(tab, service, me, rival):
        if os.environ.get("SCREENSHOTS"):
            tab.page.screenshot(path=tmp_path / f"{width}x{height}-{name}.png")
        faults[name] = tab.page.evaluate(FAULTS, [*ALWAYS, *needed])
        places[name] = tab.main.locator(".waters .sea").first.bounding_box()
    assert {name: found for name, found in faults.items() if found} == {}
    assert places == dict.fromkeys(places, places["placing"])
    assert places["placing"]["width"] >= 240, "A square must be 24 px wide, for a finger."
