"""Back finds a list as it was left, and no question outlasts what it was about."""

import secrets

import pytest
from playwright.sync_api import expect

from tests.support.players import firing, ok

pytestmark = pytest.mark.xdist_group("browser")


def test_back_finds_the_search_the_filter_the_extra_rows_and_the_place(open_tab, api):
    word = f"w{secrets.token_hex(4)}"
    names = [api.account(f"class-{word}-{number:02}", kind="bot").username for number in range(22)]
    api.account(f"a{word}", kind="bot")
    tab = open_tab().go("/players", "Players")
    rows = tab.main.locator(".games li strong")
    tab.choose("Players", "Bots")
    tab.page.get_by_role("searchbox").fill(word)
    expect(rows).to_have_text(names[:20])
    tab.button("Show more").click()
    tab.link(names[-1]).click()
    tab.sees(names[-1])
    tab.page.go_back()
    tab.sees("Players")
    expect(rows).to_have_text(names)
    expect(tab.link(names[-1])).to_be_in_viewport()
    expect(tab.page.get_by_role("searchbox")).to_have_value(word)
    expect(tab.page.get_by_role("radio", name="Bots")).to_be_checked()


def test_back_finds_the_filters_of_the_leaderboard_and_of_my_games(open_tab, pair):
    me, rival = pair
    firing(me, rival, timer="daily")
    me.create()
    tab = open_tab(me).go("/leaderboard", "Leaderboard")
    tab.choose("Ruleset", "Ten ships")
    tab.choose("Players", "Bots")
    tab.link("My games").click()
    tab.main.get_by_text("Filter").click()
    tab.choose("Pace", "Slow")
    tab.button("Find games").click()
    expect(tab.link("Resume")).to_have_count(1)
    tab.link("Resume").click()
    tab.sees("Your turn")

    tab.page.go_back()
    tab.sees("My games")
    expect(tab.link("Resume")).to_have_count(1)
    expect(tab.page.get_by_role("radio", name="Slow")).to_be_checked()
    tab.page.go_back()
    tab.sees("Leaderboard")
    for chosen in ("Ten ships", "Bots"):
        expect(tab.page.get_by_role("radio", name=chosen)).to_be_checked()


def test_the_lobby_keeps_its_extra_rows_when_it_is_read_again(open_tab, api):
    host, latecomer = api.account(), api.account()
    tables = [(host, host.create(opponent="player", options={"timer": "daily"})) for _ in range(22)]
    tab = open_tab()
    tab.page.clock.install()
    slow = tab.go("/lobby", "Lobby").main.locator("section", has_text="Slow tables")
    slow.get_by_role("button", name="Show more").click()
    expect(slow.get_by_role("link", name=host.username)).to_have_count(22)
    tables.append((latecomer, latecomer.create(opponent="player", options={"timer": "daily"})))
    tab.page.clock.fast_forward(5000)
    expect(slow).to_contain_text(latecomer.username)
    expect(slow.get_by_role("link", name=host.username)).to_have_count(22)
    for player, table in tables:
        ok(player.act(table, "leave"))


def test_a_dialog_closes_on_back_and_when_its_game_ends(open_tab, api, pair):
    me, rival = pair
    game = firing(me, rival)
    tab = open_tab(me).go("/how-to-play", "How to play").go(f"/games/{game}", "Your turn")
    dialog = tab.page.get_by_role("dialog")
    tab.button("Forfeit").click()
    expect(dialog).to_be_visible()
    tab.page.go_back()
    tab.sees("How to play")
    expect(dialog).to_have_count(0)
    assert api.look(game)["status"] == "firing"

    tab.go(f"/games/{game}", "Your turn").button("Forfeit").click()
    expect(dialog).to_be_visible()
    ok(rival.act(game, "leave"))
    tab.sees("You won")
    expect(dialog).to_have_count(0)
