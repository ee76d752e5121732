"""The review at a game's end, and skill on a profile."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.audit import assert_accessible
from tests.browser.tab import PHONE
from tests.games.skill.test_skill import SEARCH, exchange, played, skill_of
from tests.support.players import ok
from tests.support.service import eventually

pytestmark = pytest.mark.xdist_group("browser")


def test_a_game_ends_with_its_review_and_a_profile_charts_skill(open_tab, pair, tmp_path):
    me, rival = pair
    game = exchange(me, rival, ["J9", "I10", "J10", *SEARCH[:-1], "C1"])
    tab = open_tab(me, **PHONE).go(f"/games/{game}", "Your turn")
    expect(tab.main.locator(".verdict, .review")).to_have_count(0)
    ok(rival.act(game, "leave"))
    expect(tab.main.locator(".verdict")).to_have_text(re.compile(r"You played like \d+ shots, and were \w+"))
    expect(tab.main.get_by_role("img", name=re.compile("you were ahead"))).to_be_visible()
    expect(tab.main).to_contain_text("Your fleet was easy to find")

    worst = tab.main.locator(".second-tries > *").first
    expect(worst.get_by_role("grid")).to_have_accessible_name("The board before shot 5")
    assert (tab.marked(worst, "miss"), worst.locator(".ship").count()) == ({"J9", "I10"}, 0)
    expect(worst.get_by_role("grid")).to_have_text("")
    worst.locator("[data-square=A1]").tap()
    expect(worst.get_by_role("status")).to_have_text(
        re.compile(r"A1 has 8%, and \w+ has 2\d%. You fired at J10, which had 0% and cost \d.\d\d shots.")
    )
    expect(worst.locator("[data-square=A1]")).to_have_text("8")
    assert_accessible(tab, tmp_path, "review")

    tab.link("Replay and analysis").click()
    tab.main.get_by_text(f"{rival.username}\N{RIGHT SINGLE QUOTATION MARK}s costliest shots").click()
    expect(tab.main.locator(".second-tries").get_by_role("grid")).to_have_count(3)

    for _ in range(5):
        played(me, rival)
    eventually(lambda: skill_of(me)["games"] == 6, "the measures")
    tab.go(f"/players/{me.username}", me.username)
    card = tab.main.locator(".card", has_text="Classic skill")
    expect(card).to_contain_text("from the choices in 6 games")
    expect(card.get_by_role("img")).to_have_accessible_name(re.compile(r"From [\d.]+ shots at first"))
    assert_accessible(tab, tmp_path, "profile")
