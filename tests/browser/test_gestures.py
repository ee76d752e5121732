"""One gesture does one thing."""

import re
import time

import pytest
from playwright.sync_api import expect

from tests.browser.tab import PHONE, centre
from tests.support.fleets import OCCUPIED
from tests.support.players import firing, ok, placing

pytestmark = pytest.mark.xdist_group("browser")


def test_a_double_click_on_play_makes_one_game(open_tab, api):
    me = api.guest()
    tab = open_tab(me).go("/", "Hide your fleet. Find theirs.")
    # The second click comes at the worst moment: the game is made, and its screen is not there yet.
    tab.button("Play the computer").evaluate("""play => {
      new MutationObserver((_, observer) => {
        if (play.hasAttribute("aria-busy") && !play.closest("[inert]")) return;
        observer.disconnect();
        play.click();
      }).observe(document.body, { attributeFilter: ["aria-busy"], subtree: true });
    }""")
    tab.button("Play the computer").dblclick()
    tab.sees("Place your fleet")
    tab.button("Shuffle").click()
    expect(tab.main.get_by_role("status")).to_have_text("The fleet has a new layout.")
    assert len(ok(me.get("/me/games"))["results"]) == 1


def test_a_second_enter_on_ready_fires_no_shot(open_tab, api, pair):
    me, rival = pair
    game = placing(me, rival)
    ok(rival.act(game, "ready"))
    tab = open_tab(me).go(f"/games/{game}", "Place your fleet")
    tab.button("Ready").press("Enter")
    tab.sees("Your turn")
    for key in ["Enter", "Space", "ArrowRight", "ArrowRight", "Enter"]:
        tab.page.keyboard.press(key)
    expect(tab.enemy.locator("[data-latest]")).to_have_attribute("data-square", "B1")


def test_a_second_enter_on_find_an_opponent_does_not_stop_the_search(open_tab, api):
    tab = open_tab(api.account()).go("/ranked", "Ranked play")
    tab.button("Find an opponent").press("Enter")
    expect(tab.button("Stop looking")).to_be_visible()
    expect(tab.heading).to_be_focused()
    tab.button("Stop looking").click()
    expect(tab.button("Find an opponent")).to_be_visible()


def test_the_second_tap_on_the_winning_shot_lands_on_the_same_square(open_tab, pair):
    me, rival = pair
    game = firing(me, rival, after_hit="fire_again")
    *others, last = OCCUPIED["classic"][::-1]
    for square in others:
        ok(me.fire(game, square))
    tab = open_tab(me, **PHONE).go(f"/games/{game}", "Your turn")
    spot = centre(tab.square(last))
    tab.page.touchscreen.tap(**spot)
    tab.sees("You won")
    assert tab.page.evaluate("({ x, y }) => document.elementFromPoint(x, y).dataset.square", spot) == last


def double_tap(page, spot):
    """With times of its own, since a busy machine can be slow to send the second tap."""
    devtools, began = page.context.new_cdp_session(page), time.time()
    for step, points in enumerate([[spot], [], [spot], []]):
        touch = {"type": "touchStart" if points else "touchEnd", "touchPoints": points}
        devtools.send("Input.dispatchTouchEvent", {**touch, "timestamp": began + step * 0.06})


@pytest.mark.parametrize(
    "double", [lambda page, spot: page.mouse.dblclick(**spot), double_tap], ids=["click", "tap"]
)
def test_the_second_of_a_double_does_not_press_what_has_just_appeared(open_tab, api, pair, double):
    game = firing(*pair)
    tab = open_tab(pair[0], has_touch=True).go(f"/games/{game}", "Your turn")
    forfeit = tab.button("Forfeit")
    forfeit.press("Enter")
    spot = centre(tab.page.get_by_role("dialog").get_by_role("button", name="Forfeit"))
    tab.page.keyboard.press("Escape")
    expect(tab.page.get_by_role("dialog")).to_have_count(0)
    # On some screen the question's Forfeit opens just where the first one is.
    forfeit.evaluate(
        """(button, { x, y }) =>
          Object.assign(button.style, { position: "fixed", left: `${x - 10}px`, top: `${y - 10}px` })""",
        spot,
    )
    double(tab.page, spot)
    tab.button("Keep playing").click()
    assert api.look(game)["status"] == "firing"


def test_a_new_marker_takes_no_click_from_the_squares_beside_it(open_tab, pair):
    game = firing(*pair, after_hit="fire_again")
    tab = open_tab(pair[0], reduced_motion="no-preference").go(f"/games/{game}", "Your turn")
    # Every animation stays at its first frame, where the marker is largest.
    tab.page.context.new_cdp_session(tab.page).send("Animation.setPlaybackRate", {"playbackRate": 0})
    tab.fire("B2")
    expect(tab.enemy).to_have_attribute("data-armed", "")
    hit, beside = centre(tab.square("B2")), centre(tab.square("A2"))
    tab.page.mouse.click(beside["x"] + (hit["x"] - beside["x"]) * 0.3, beside["y"])
    expect(tab.square("A2")).to_have_attribute("data-mark", "hit")


def test_after_a_reload_the_keys_are_on_the_board(open_tab, pair):
    me, rival = pair
    game = placing(me, rival)
    tab = open_tab(me).go(f"/games/{game}", "Place your fleet")
    tab.page.keyboard.press("Tab")
    expect(tab.own_square("A1")).to_be_focused()
    for player in pair:
        ok(player.act(game, "ready"))
    tab.page.reload()
    tab.sees("Your turn")
    for key in ["ArrowDown", "ArrowDown", "Enter"]:
        tab.page.keyboard.press(key)
    expect(tab.square("A2")).to_have_attribute("data-mark", re.compile("miss|hit"))
