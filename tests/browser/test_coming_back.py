"""A player who has been away finds their games, and is told what they missed."""

# ruff: noqa: RUF001 (the page has real apostrophes and signs)

import pytest
from playwright.sync_api import expect

from tests.browser.audit import assert_accessible
from tests.browser.backstage import run_out
from tests.browser.tab import ranked_game
from tests.support.players import firing, ok
from tests.support.service import eventually

pytestmark = pytest.mark.xdist_group("browser")

HOME = "Hide your fleet. Find theirs."


def is_away(api, game, player):
    [seated] = [one for one in api.look(game)["players"] if one["username"] == player.username]
    return seated["away_until"] is not None


def test_the_front_page_brings_a_player_back_to_a_game_whose_tab_was_closed(open_tab, api, pair):
    me, rival = pair
    game = ranked_game(me, rival)
    closed = open_tab(me).go(f"/games/{game}", "Place your fleet")
    tab = closed.another()
    with closed.following(f"/games/{game}/events"):
        closed.page.reload()
    closed.sees("Place your fleet")
    closed.page.close()
    eventually(lambda: is_away(api, game, me), "the player to be missed")
    tab.go("/", HOME)
    tab.until(lambda: not is_away(api, game, me), "the player to be back")
    expect(tab.banners).to_contain_text("Your game has begun.")
    ok(rival.act(game, "leave"))
    expect(tab.toast).to_contain_text("A game of yours has ended. You won.")


def test_the_front_page_tells_of_a_forfeit_and_of_a_slow_game_that_ended(
    open_tab, api, service, pair, tmp_path
):
    me, rival = pair
    forfeited, slow, later = (firing(me, rival, timer=timer) for timer in ("normal", "daily", "daily"))
    ok(me.act(firing(me, rival, timer="daily"), "leave"))
    run_out(service, forfeited)
    eventually(lambda: api.look(forfeited)["turn"]["seat"] == 1, "the first time-out")
    ok(rival.fire(forfeited, "J10"))
    while api.look(forfeited)["turn"]["seat"] == 1:
        ok(rival.fire(forfeited, "J9"))
    run_out(service, forfeited)
    eventually(lambda: api.look(forfeited)["result"], "the forfeit")
    ok(rival.act(slow, "leave"))

    tab = open_tab(me).go("/", HOME)
    rows = tab.page.get_by_role("region", name="Ended while you were away").get_by_role("listitem")
    expect(rows).to_contain_text([f"{rival.username} left the game.", "You ran out of time twice in a row."])
    expect(rows).to_have_count(2)
    expect(tab.toast).to_contain_text("You forfeited a game while you were away.")
    assert_accessible(tab, tmp_path, "ended")
    ok(rival.act(later, "leave"))
    expect(rows).to_have_count(3)
    rows.last.get_by_role("link", name="Review").click()
    tab.sees("You lost")
    tab.go("/", HOME)
    expect(rows).to_have_count(2)
    tab.button("Clear").click()
    expect(rows).to_have_count(0)


def test_the_recap_is_there_after_a_lost_connection_a_reload_and_on_another_device(open_tab, pair):
    me, rival = pair
    game = firing(me, rival, timer="daily", after_hit="fire_again")
    ok(me.fire(game, "J10"))
    tab = open_tab(me).without_socket()
    tab.requests_may_fail = True
    tab.page.route(lambda url: f"{game}/events" in url and "after=0" not in url, lambda route: route.abort())
    tab.go(f"/games/{game}", f"{rival.username}’s turn").hide()
    destroyer = next(ship for ship in me.look(game)["players"][0]["fleet"] if ship["name"] == "destroyer")
    for square in [*destroyer["squares"], "J10"]:
        ok(rival.fire(game, square))
    tab.hide(False)
    tab.page.unroute_all()

    told = [f"{rival.username} hit A5, sank your destroyer at B5, and missed at J10."]
    expect(tab.main.locator(".recap p")).to_have_text(told)
    tab.page.reload()
    expect(tab.main.locator(".recap p")).to_have_text(told)
    expect(open_tab(me).go(f"/games/{game}", "Your turn").main.locator(".recap p")).to_have_text(told)

    tab.fire("J9")
    ok(rival.fire(game, "J9"))
    tab.sees("Your turn")
    expect(tab.main.locator(".recap")).to_be_hidden()
