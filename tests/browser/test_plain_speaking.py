"""A screen says what is so in a player's words, and offers only what can be done."""

import pytest
from playwright.sync_api import expect

from tests.browser.tab import PHONE
from tests.support.players import PASSWORD, firing, ok, placing

pytestmark = pytest.mark.xdist_group("browser")

CUT_OFF = """() => [...document.querySelectorAll("h1, h2, .owner")].filter(one => {
  const [own, frame] = [one, one.closest(".status") ?? one].map(box => box.getBoundingClientRect());
  return one.scrollWidth > one.clientWidth + 1 || own.top < frame.top || own.bottom > frame.bottom;
}).map(one => one.textContent)"""
WIDE_FONT = """() => {
  document.documentElement.style.setProperty("--serif", "monospace");
  document.documentElement.style.letterSpacing = "0.2em";
}"""


def test_no_heading_is_cut_off_in_a_wide_font(open_tab, api, tmp_path):
    me, rival = api.account(), api.account("Wm" + api.account().username[-8:])
    game = placing(me, rival, first_shot="host")
    tab = open_tab(me).go(f"/games/{game}", "Place your fleet")
    tab.page.evaluate(WIDE_FONT)
    faults = []
    for heading, player in (("Place your fleet", me), ("Your fleet is ready", rival), ("Your turn", None)):
        tab.sees(heading)
        for width, height in ((360, 560), (667, 375), (1000, 700), (1366, 625)):
            tab.page.set_viewport_size({"width": width, "height": height})
            tab.page.screenshot(path=tmp_path / f"{heading}-{width}.png")
            faults += [(width, text) for text in tab.page.evaluate(CUT_OFF)]
        if player:
            ok(player.act(game, "ready"))
    assert faults == []


def test_refusals_use_the_words_of_the_screen(open_tab, pair):
    me, rival = pair
    me.create()
    ok(rival.put("/me/preferences", {"rulesets": ["ten_ship"], "timers": ["quick", "three_days"]}))
    tab = open_tab(me).go(f"/new?invite={rival.username}", "Set up a game")
    tab.requests_may_fail = True
    tab.button("Send the challenge").click()
    expect(tab.main.get_by_role("alert")).to_have_text(
        f"{rival.username} accepts challenges only with the ruleset Ten ships, "
        "and the timer Quick or Three days."
    )
    tab.go("/my-games", "My games").main.get_by_text("Filter").click()
    tab.page.get_by_label("Begun from").fill("2026-02-01")
    tab.page.get_by_label("Begun up to").fill("2026-01-01")
    tab.button("Find games").click()
    expect(tab.main.get_by_role("alert")).to_have_text("The end of the span is before its start. Swap them.")
    expect(tab.go("/players/nobody-at-all", "Run aground").main).to_contain_text("no player of that name")


def test_no_rematch_or_challenge_is_offered_with_someone_deleted_or_blocked(open_tab, api, pair):
    (me, rival), leaver = pair, api.account()
    tab = open_tab(me).go(f"/games/{firing(me, leaver)}", "Your turn")
    ok(leaver.delete("/me", {"password": PASSWORD}))
    tab.sees("You won")
    expect(tab.link("Set up a game")).to_be_visible()
    expect(tab.button("Rematch")).to_have_count(0)

    game = firing(me, rival)
    ok(rival.act(game, "leave"))
    ok(me.put(f"/me/follows/{rival.username}"))
    tab.go("/how-to-play", "How to play").go(f"/games/{game}", "You won")
    expect(tab.button("Rematch")).to_be_visible()
    tab.button("Block").click()
    tab.page.get_by_role("dialog").get_by_role("button", name="Block").click()
    expect(tab.button("Rematch")).to_have_count(0)
    tab.go("/players", "Players").page.get_by_role("searchbox").fill(rival.username)
    expect(tab.main.locator(".games li")).to_have_text([f"{rival.username} Blocked"])


def test_players_and_settings_are_in_the_top_navigation(open_tab, api):
    tab = open_tab(api.account(), **PHONE).go("/how-to-play", "How to play")
    for name in ("Players", "Settings"):
        tab.page.get_by_role("navigation").get_by_role("link", name=name).tap()
        tab.sees(name)


def test_a_private_link_whose_seat_is_taken_says_so(open_tab, api, pair):
    table = pair[0].create(opponent="player", visibility="private")
    tab = open_tab(api.account()).go(f"/games/{table}", "A seat is free")
    tab.requests_may_fail = True
    ok(pair[1].act(table, "join"))
    tab.sees("Run aground")
    expect(tab.main).to_contain_text("someone else has taken the seat")
    tab.page.reload()
    expect(tab.main).to_contain_text("someone else has taken the seat")
    expect(tab.main).not_to_contain_text("wrong")
