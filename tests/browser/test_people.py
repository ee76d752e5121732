"""Finding other players, being left in peace, and looking after one's own account."""

import json
import secrets

import pytest
from playwright.sync_api import expect

from tests.browser.audit import assert_accessible
from tests.browser.backstage import mark_online
from tests.browser.tab import ranked_game
from tests.support.oauth import APP, Flow
from tests.support.players import PASSWORD, Api, firing, ok, problem, sink_all

pytestmark = pytest.mark.xdist_group("browser")

AWKWARD_TEXT = "<b>No</b>" + "W" * 80


def in_dialog(tab, name):
    return tab.page.get_by_role("dialog").get_by_role("button", name=name, exact=True)


def row_of(tab, text):
    return tab.main.get_by_role("listitem").filter(has_text=text)


def test_a_rival_is_found_followed_compared_reported_and_blocked(open_tab, service, api, tmp_path):
    me, rival = api.account(), api.account(f"R{secrets.token_hex(3)}".ljust(24, "W"))
    sink_all(firing(me, rival, after_hit="fire_again"), me, rival)
    ok(me.act(ranked_game(me, rival), "leave"))
    ok(rival.act(firing(me, rival), "leave"))
    mark_online(service, rival)

    tab = open_tab(me).go("/players", "Players")
    tab.page.get_by_role("searchbox").fill(rival.username[:7].lower())
    expect(tab.main.get_by_role("listitem")).to_have_count(1)
    expect(row_of(tab, rival.username)).to_contain_text("Online")
    assert_accessible(tab, tmp_path, "players")
    tab.link(rival.username).click()
    expect(tab.main.locator(".rivalry")).to_contain_text("You 2 won, 1 lost")
    expect(tab.main.locator(".rivalry li .unseen")).to_have_text(["Won", "Lost", "Won"])
    tab.button("Follow").click()
    expect(tab.button("Unfollow")).to_be_focused()
    assert_accessible(tab, tmp_path, "profile")

    tab.button("Report").click()
    tab.choose("Reason", "Their name")
    tab.page.get_by_label("What happened").fill(AWKWARD_TEXT)
    assert_accessible(tab, tmp_path, "report")
    tab.button("Send the report").click()
    expect(tab.toast).to_contain_text("Your report is sent.")
    [sent] = ok(me.get("/me/reports"))["results"]
    assert (sent["username"], sent["reason"], sent["text"]) == (rival.username, "name", AWKWARD_TEXT)

    tab.go("/", "Hide your fleet. Find theirs.")
    expect(tab.link(f"Challenge {rival.username}")).to_be_visible()
    expect(row_of(tab, "House bot").first).to_contain_text("Challenge")
    assert_accessible(tab, tmp_path, "home")

    tab.go(f"/players/{me.username}", me.username)
    expect(row_of(tab, "Shots to win")).to_contain_text("17.0")
    expect(tab.main.locator(".heat span", has_text="100")).to_have_count(17)
    assert_accessible(tab, tmp_path, "own-profile")
    tab.go("/leaderboard", "Leaderboard").choose("Players", "Bots")
    tab.button("Find me").click()
    expect(tab.main.locator(".mine a")).to_be_focused()

    tab.go(f"/players/{rival.username}", rival.username).button("Block").click()
    in_dialog(tab, "Block").click()
    expect(tab.button("Unblock")).to_be_visible()
    assert problem(rival.post("/games", {"invite": me.username})) == (403, "challenge_refused")


def test_guests_are_blocked_from_a_challenge_and_at_the_end_of_a_game(open_tab, api):
    me, pest, sore_loser = api.account(), api.guest(), api.guest()
    tab = open_tab(me).go("/how-to-play", "How to play")
    pest.create(invite=me.username)
    tab.button("Block").click()
    in_dialog(tab, "Block").click()
    expect(tab.banners).not_to_contain_text("challenges you")

    game = firing(me, sore_loser)
    ok(sore_loser.act(game, "leave"))
    tab.go(f"/games/{game}", "You won").button("Report").click()
    tab.button("Send the report").click()
    expect(tab.toast).to_contain_text("Your report is sent.")
    assert ok(me.get("/me/reports"))["results"][0]["game"] == game
    tab.button("Block").click()
    in_dialog(tab, "Block").click()
    expect(tab.toast).to_contain_text("You have blocked this guest.")

    tab.go("/settings", "Settings")
    expect(tab.button("Unblock a guest")).to_have_count(2)
    tab.button("Unblock a guest").last.click()
    expect(tab.button("Unblock a guest")).to_have_count(1)
    ok(pest.post("/games", {"invite": me.username}))
    assert problem(sore_loser.post("/games", {"invite": me.username})) == (403, "challenge_refused")


def test_a_challenger_gets_names_suggested_and_is_told_why_not(open_tab, api, pair):
    me, rival = pair
    tab = open_tab(me).go("/new?invite=", "Set up a game")
    tab.requests_may_fail = True
    name = tab.page.get_by_label("Their username")
    name.fill(rival.username[:9])
    expect(tab.main.locator("datalist option")).to_have_attribute("value", rival.username)
    name.fill(rival.username)
    ok(rival.put("/me/preferences", {"rulesets": ["ten_ship"]}))
    tab.button("Send the challenge").click()
    refusal = f"{rival.username} accepts challenges only with the ruleset Ten ships."
    expect(tab.main.get_by_role("alert")).to_have_text(refusal)

    tab.choose("Ruleset", "Ten ships")
    tab.button("Send the challenge").click()
    tab.sees("Challenge sent")
    ok(rival.post(f"/games/{tab.game}/decline", {"reason": AWKWARD_TEXT}))
    expect(tab.main).to_contain_text(f"The challenge was declined: “{AWKWARD_TEXT}”")
    tab.page.set_viewport_size({"width": 360, "height": 740})
    assert tab.page.evaluate("document.documentElement.scrollWidth") <= 360

    house = next(bot for bot in ok(api.get("/players", kind="bot"))["results"] if bot["house"])["username"]
    tab.go(f"/new?invite={house}", "Set up a game").button("Send the challenge").click()
    tab.sees("Place your fleet")
    expect(tab.main).to_contain_text(f"{house} is a house bot")


def test_settings_look_after_an_account_up_to_its_deletion(open_tab, service, api, tmp_path):
    me, pest = api.account("Ada"), api.account()
    script = me.with_token(name="My script")
    with Api(service.url) as elsewhere:
        app = Flow(elsewhere, ok(pest.post("/apps", APP))["client_id"]).player()
    app.http = api.http
    ok(me.post("/reports", {"username": pest.username, "reason": "abuse", "text": AWKWARD_TEXT}))
    tab = open_tab(me).go("/players/Ada", "Ada")
    tab.requests_may_fail = True
    tab.main.get_by_role("link", name="Settings").click()

    tab.choose("Who can challenge me", "Those I follow")
    tab.choose("Show others", "No")
    for name in ["Classic", "Ten ships", "Salvo", "Small", "House rules", "Quick"]:
        tab.page.get_by_role("checkbox", name=name).uncheck()
    tab.button("Save preferences").click()
    expect(tab.main).to_contain_text("Tick at least one ruleset")
    tab.page.get_by_role("checkbox", name="Classic").check()
    tab.button("Save preferences").click()
    expect(tab.toast).to_have_text("Your preferences are saved.")
    saved = ok(me.get("/me/preferences"))
    assert {**saved, "timers": sorted(saved["timers"])} == {
        "challenges": "following",
        "rulesets": ["classic"],
        "timers": ["daily", "normal", "relaxed", "three_days"],
        "show_online": False,
        "slow_games": True,
        "mail_notices": True,
    }

    for name, answer in [("no-such-player", "There is no player of that name."), (pest.username, "Unblock")]:
        tab.page.get_by_label("Block a player by name").fill(name)
        tab.button("Block").click()
        expect(tab.main).to_contain_text(answer)
    expect(row_of(tab, AWKWARD_TEXT)).to_contain_text("Open")
    assert_accessible(tab, tmp_path, "settings")

    tab.button(f"Revoke {APP['name']}").click()
    in_dialog(tab, "Revoke").click()
    expect(tab.main).to_contain_text("No app can use your account.")
    assert (app.get("/me").status_code, script.get("/me").status_code) == (401, 200)
    tab.page.get_by_label("Current password").fill(PASSWORD)
    tab.page.get_by_label("New password").fill("another passphrase")
    tab.button("Change password").click()
    expect(tab.button("Revoke My script")).to_have_count(0)

    with tab.page.expect_download() as download:
        tab.button("Download my data").click()
    lines = [json.loads(line) for line in download.value.path().read_text().splitlines()]
    assert AWKWARD_TEXT in str(lines)

    tab.button("Delete my account").click()
    for password in (PASSWORD, "another passphrase"):
        tab.page.get_by_label("Your password").fill(password)
        tab.button("Delete it for good").click()
        if password == PASSWORD:
            expect(tab.page.get_by_role("dialog").get_by_role("alert")).to_contain_text("wrong")
    expect(tab.toast).to_have_text("Your account is deleted.")
    assert problem(api.get("/players/Ada")) == (404, "not_found")
