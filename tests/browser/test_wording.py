"""What the page says is true."""

# ruff: noqa: RUF001 (the page has real apostrophes and signs)

import re

import pytest
from playwright.sync_api import expect

from tests.browser.backstage import run_out, set_moment
from tests.browser.tab import drop_out, ranked_game
from tests.support.players import firing, ok
from tests.support.service import eventually

pytestmark = pytest.mark.xdist_group("browser")

SHOT, AWAY = 100, 300


def with_short_turns(tab, api):
    """The page is told that two turns are shorter than the time to come back, as on a quick timer."""
    rulesets = ok(api.get("/rulesets"))
    for rules in rulesets["results"]:
        rules["timers"]["normal"]["shot"] = SHOT
    tab.page.route("**/rulesets", lambda route: route.fulfill(json=rulesets))
    return tab


def seconds_to_come_back(tab):
    clock = tab.main.locator(".warnings").get_by_role("timer").filter(visible=True)
    minutes, seconds = clock.inner_text().split(":")
    return int(minutes) * 60 + int(seconds)


def test_an_away_players_countdown_allows_for_their_time_outs(open_tab, service, api, pair):
    me, rival = pair
    game = firing(me, rival)
    tab = with_short_turns(open_tab(me), api).go(f"/games/{game}", "Your turn")
    drop_out(rival, game)
    assert seconds_to_come_back(tab) == 2 * SHOT

    tab.fire("J10")
    run_out(service, game)
    tab.sees("Your turn")
    assert seconds_to_come_back(tab) == SHOT

    tab.fire("J9")
    tab.sees(f"{rival.username}’s turn")
    assert AWAY - 60 < seconds_to_come_back(tab) <= AWAY
    set_moment(service, game, "deadline", seconds=50)
    tab.page.reload()
    assert 0 < seconds_to_come_back(tab) <= 50


def test_a_player_who_is_cut_off_sees_their_own_countdown(open_tab, service, api, pair):
    me, rival = pair
    game = firing(me, rival)
    set_moment(service, game, "deadline", seconds=80)
    tab = with_short_turns(open_tab(me), api)
    tab.requests_may_fail = True
    reachable = []
    tab.page.route_web_socket(
        "**/socket", lambda line: line.connect_to_server() if reachable else line.close()
    )
    tab.page.route(re.compile(rf"/games/{game}/events\?after=[1-9]"), lambda route: route.abort())
    tab.go(f"/games/{game}", "Your turn")
    warning = tab.main.locator(".warnings")
    expect(warning).to_contain_text("You lost the connection, and have", use_inner_text=True)
    assert SHOT < seconds_to_come_back(tab) <= 80 + SHOT
    reachable.append(True)
    tab.page.unroute_all()
    expect(warning).to_be_hidden()


def test_the_status_tells_of_a_whole_run_with_every_sinking(open_tab, pair):
    me, rival = pair
    game = firing(me, rival, "ten_ship")
    for square in ["A5", "B5", "A1", "J10"]:
        ok(me.fire(game, square))
    for square in ["D5", "A3", "B3", "C3", "F5", "E3", "F3", "A1", "H9"]:
        ok(rival.fire(game, square))
    tab = open_tab(me).go(f"/games/{game}", "Your turn")
    expect(tab.main.locator(".detail p")).to_have_text(
        [
            "You hit A5 and A1, sank the submarine at B5, and missed at J10.",
            f"{rival.username} hit 4 times, sank your 2 patrol boats, battleship and submarine,"
            " and missed at H9.",
        ]
    )


def test_a_ranked_games_rematch_says_that_it_is_unrated(open_tab, api, pair):
    me, rival = pair
    game = ranked_game(me, rival)
    ok(rival.act(game, "leave"))
    tab, other = open_tab(me).go(f"/games/{game}", "You won"), open_tab(rival).go("/new", "Set up a game")
    tab.button("Unrated rematch").click()
    expect(tab.main).to_contain_text("It starts when your opponent accepts, and is not rated.")
    expect(other.banners).to_contain_text(re.compile("wants a rematch.*Unrated"))
    assert api.look(tab.game)["ranked"] is False


def test_the_lobby_leaves_out_tables_and_games_that_everyone_has_left(open_tab, service, api):
    here, gone = api.account(), api.account()
    tables = [player.create(opponent="player") for player in (here, gone)]
    host = open_tab(gone)
    with host.following(f"/games/{tables[1]}/events"):
        host.go(f"/games/{tables[1]}", "Your table is open")
    host.page.close()
    for player in (here, gone):
        game = player.create(ruleset="ten_ship")
        ok(player.act(game, "ready"))
    set_moment(service, game, "closes_at", days=6)
    eventually(
        lambda: len(ok(gone.get("/me/games", abandoned=True))["results"]) == 2, "the host to be missed"
    )

    tab = open_tab().go("/lobby", "Lobby")
    expect(tab.link(here.username)).to_have_count(2)
    expect(tab.link(gone.username)).to_have_count(0)
