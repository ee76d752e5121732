"""All that comes before and after a game: accounts, tables, challenges and ratings."""

import re
import secrets

import httpx
import pytest
from playwright.sync_api import Error, expect

from tests.browser.tab import PLAIN_HOST
from tests.support.players import ok, problem
from tests.support.service import eventually

pytestmark = pytest.mark.xdist_group("browser")


def test_a_guest_signs_up_keeps_their_games_and_signs_out_and_in(open_tab, api):
    guest, taken, name = api.guest(), api.account().username, f"p{secrets.token_hex(6)}"
    game = guest.create()
    tab = open_tab(guest).go("/sign-up?next=/my-games", "Sign up")
    tab.requests_may_fail = True
    fault = tab.main.get_by_role("alert")
    tab.enter("Sign up", taken)
    expect(fault).to_have_text("That username is taken. Choose another.")
    tab.enter("Sign up", name, "short")
    expect(fault).to_contain_text("8 characters")
    expect(tab.page.get_by_label("Password")).to_be_focused()
    tab.enter("Sign up", name)
    expect(tab.link("Resume")).to_have_attribute("href", f"#/games/{game}")

    tab.link(name).click()
    tab.button("Sign out").click()
    tab.button("Sign out and risk a forfeit").click()
    tab.sees("Hide your fleet. Find theirs.")
    tab.link("Sign in").click()
    assert problem(guest.get("/me")) == (401, "not_authenticated")
    tab.enter("Sign in", name, "not the password")
    expect(fault).to_have_text("The username or the password is wrong.")
    tab.enter("Sign in", name)
    tab.link("Resume").click()
    tab.sees("Place your fleet")

    ok(tab.player(api).delete("/tokens/current"))
    expect(tab.link("Sign in")).to_be_visible()
    expect(tab.page.locator("body")).to_contain_text("You have been signed out.")


def test_a_private_table_is_shared_by_its_link_even_with_no_clipboard(open_tab, api):
    host = open_tab(host=PLAIN_HOST).go("/new?opponent=player", "Set up a game")
    for group, option in [
        ("After a hit", "Fire"),
        ("Timer", "Relaxed"),
        ("First shot", "Mine"),
        ("Who", "Private"),
    ]:
        host.choose(group, option)
    host.button("Open the table").click()
    host.sees("Your table is open")
    table = host.player(api).look(host.game)
    assert table["visibility"] == "private"
    assert table["options"] == {
        "after_hit": "fire_again",
        "timer": "relaxed",
        "first_shot": "host",
        "computer": None,
    }

    host.button("Copy link").click()
    expect(host.toast).to_have_text("The link is copied.")
    friend = open_tab(host=PLAIN_HOST).go("/sign-in", "Sign in")
    pasted = friend.page.get_by_label("Username")
    pasted.press("ControlOrMeta+v")
    expect(pasted).to_have_value(host.page.url)
    friend.page.goto(pasted.input_value())
    friend.button("Join this game").click()
    for tab in (host, friend):
        tab.sees("Place your fleet")


def test_the_lobby_lists_a_table_to_join(open_tab, api):
    host = api.account()
    game = host.create(opponent="player", ruleset="ten_ship")
    tab = open_tab().go("/lobby", "Lobby")
    row = tab.main.get_by_role("listitem").filter(has_text=host.username)
    expect(row).to_contain_text("Ten ships")
    row.get_by_role("button", name="Join").click()
    tab.sees("Place your fleet")
    assert tab.game == game


def test_challenges_arrive_at_once_and_can_be_declined_accepted_and_sent(open_tab, api, pair):
    me, rival = pair
    tab = open_tab(me).go(f"/players/{rival.username}", rival.username)
    first = rival.create(invite=me.username)
    expect(tab.banners).to_contain_text(f"{rival.username} challenges you.")
    tab.button("Decline").click()
    expect(tab.banners).not_to_contain_text("challenges you")
    assert api.look(first)["result"]["reason"] == "declined"

    tab.link("Challenge").click()
    tab.button("Send the challenge").click()
    tab.sees("Challenge sent")
    ok(rival.act(tab.game, "decline"))
    expect(tab.main).to_contain_text("The challenge was declined.")

    second = rival.create(invite=me.username)
    tab.button("Accept").click()
    tab.sees("Place your fleet")
    assert tab.game == second


def test_a_search_can_be_stopped_and_a_rated_game_reaches_the_leaderboard_and_the_chart(open_tab, api, pair):
    me, rival = pair
    tab = open_tab(me).go("/ranked", "Ranked play")
    with tab.page.expect_response("**/api/v1/queue"):
        tab.button("Find an opponent").click()
    assert ok(me.get("/queue"))["status"] == "waiting"
    tab.page.reload()
    expect(tab.button("Stop looking")).to_be_visible()
    eventually(lambda: ok(me.get("/queue"))["status"] == "waiting", "the search to go on")
    tab.button("Stop looking").click()
    expect(tab.button("Find an opponent")).to_be_visible()
    assert ok(me.get("/queue"))["status"] == "idle"

    tab.button("Find an opponent").click()
    expect(tab.button("Stop looking")).to_be_visible()
    game = eventually(lambda: ok(rival.put("/queue?wait=5"))["game"], "a match")
    ok(rival.act(game, "leave"))
    tab.sees("You won")
    rating = ok(me.get("/me"))["ratings"]["classic"]["rating"]
    tab.link("Leaderboard").click()
    expect(tab.main.get_by_role("row").filter(has_text=me.username)).to_contain_text(f"{rating}?")
    tab.choose("Players", "Bots")
    expect(tab.main.get_by_role("rowheader")).to_have_text(
        [f"house-{level} House bot" for level in ("expert", "hard", "normal", "easy")]
    )
    tab.link(me.username).click()
    expect(tab.main.get_by_role("img")).to_have_accessible_name(
        f"Classic rating: from 1500 to {rating} in 1 change"
    )


def test_a_long_list_of_games_is_read_page_by_page(open_tab, api):
    guest = api.guest()
    for _ in range(21):
        guest.create()
    tab = open_tab(guest).go("/my-games", "My games")
    expect(tab.link("Resume")).to_have_count(20)
    tab.button("Show more").click()
    expect(tab.link("Resume")).to_have_count(21)
    expect(tab.button("Show more")).to_have_count(0)


def test_my_games_are_filtered_and_a_pasted_name_finds_its_player(open_tab, api):
    me, rival = api.account(), api.account()
    me.create()
    challenge = me.create(invite=rival.username)
    tab = open_tab(me).go("/my-games", "My games")
    tab.main.get_by_text("Filter").click()
    tab.page.get_by_label("Opponent").fill(f"{rival.username} ")
    tab.page.get_by_label("Begun from").fill("2020-01-01")
    tab.button("Find games").click()
    expect(tab.link("Resume")).to_have_count(1)
    expect(tab.link("Resume")).to_have_attribute("href", f"#/games/{challenge}")
    tab.page.get_by_label("Begun up to").fill("2020-01-01")
    tab.button("Find games").click()
    expect(tab.main).to_contain_text("No game matches.")
    tab.go(f"/players/{rival.username}%20", rival.username)


def test_bad_links_get_a_sentence_and_text_never_becomes_markup(open_tab):
    tab = open_tab().go("/no/such/page", "Run aground")
    tab.requests_may_fail = True
    tab.page.goto("/#/games/nothing")
    expect(tab.main).to_contain_text("This link is not complete.")

    markup = "<img src=x onerror=alert(1)>"
    tab.go(f"/new?invite={markup}", "Set up a game")
    expect(tab.page.get_by_label("Their username")).to_have_value(markup)
    tab.button("Send the challenge").click()
    expect(tab.main.get_by_role("alert")).to_have_text("There is no player of that name who can play.")
    tab.page.route(
        "**/api/v1/games", lambda route: route.fulfill(status=409, json={"code": "new", "detail": markup})
    )
    tab.button("Send the challenge").click()
    expect(tab.main.get_by_role("alert")).to_have_text(markup)


def test_the_policy_admits_no_inline_script_and_no_markup_from_strings(browser, service):
    reply = httpx.get(service.url)
    assert "script-src 'self';" in reply.headers["Content-Security-Policy"]
    assert "unsafe" not in reply.headers["Content-Security-Policy"]
    assert re.findall(r"<script[^>]*>[^<]*", reply.text) == [
        '<script type="module" src="/static/play/main.js">'
    ]
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(service.url)
        with pytest.raises(Error, match="TrustedHTML"):
            page.evaluate("document.body.innerHTML = '<b>markup</b>'")
