"""A season's table, and the versions of a bot, on a phone."""

import pytest
from playwright.sync_api import expect

from tests.browser.audit import assert_accessible
from tests.browser.tab import PHONE
from tests.games.skill.test_skill import played
from tests.games.skill.test_versions import label
from tests.support.players import ok

pytestmark = pytest.mark.xdist_group("browser")


def test_a_profile_has_versions_and_a_trophy_that_leads_to_its_season(api, open_tab, tmp_path):
    bot, rival = api.account(kind="bot"), api.account()
    for version in ("<b>1</b>", "f" * 64):
        label(bot, version)
        played(bot, rival, ["A1"])
    # No season can end while a test waits, so the trophy is added on its way to the page.
    [season] = ok(api.get("/seasons", limit=1))["results"]
    trophy = {"season": season["id"], "season_name": season["name"], "ruleset": "ten_ship", "kind": "bot"}
    profile = ok(api.get(f"/players/{bot.username}")) | {"trophies": [{**trophy, "rank": 2}]}
    tab = open_tab(**PHONE).without_socket()
    tab.page.route(f"**/api/v1/players/{bot.username}", lambda route: route.fulfill(json=profile))

    tab.go(f"/players/{bot.username}", bot.username)
    expect(tab.main.locator(".versions tbody tr")).to_contain_text(["Cannot tell yet", "<b>1</b>Won 1 of 1"])
    expect(tab.main.locator(".card", has_text=season["name"])).to_contain_text("Second")
    assert_accessible(tab, tmp_path, "versions")

    tab.link(season["name"]).click()
    expect(tab.main).to_contain_text("It takes 10 rated games")
    for name in ("Ten ships", "Bots"):
        expect(tab.main.get_by_role("radio", name=name)).to_be_checked()
    expect(tab.main.get_by_role("radio", name="Settled")).to_be_hidden()
    tab.main.get_by_label("Season").select_option("All time")
    expect(tab.main.get_by_role("radio", name="Settled")).to_be_visible()
    tab.link(season["name"]).click()
    expect(tab.main).to_contain_text("It takes 10 rated games")
