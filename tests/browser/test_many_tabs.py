"""Over HTTP/1.1 a browser has six connections to a host, however many tabs it has."""

# ruff: noqa: RUF001 (the page has real apostrophes and signs)

import pytest
from playwright.sync_api import expect

from tests.browser.tab import PLAIN_HOST
from tests.support.players import firing, ok
from tests.support.service import eventually

pytestmark = pytest.mark.xdist_group("browser")


def told(api, game):
    return [event["type"] for event in api.events(game)]


@pytest.mark.parametrize("socket", [True, False])
def test_six_watching_tabs_hold_up_no_move_and_cost_no_presence(open_tab, api, pair, socket):
    me, rival = pair
    mine, host = firing(me, rival), api.account()
    playing = open_tab(me, host=PLAIN_HOST)
    (playing if socket else playing.without_socket()).go(f"/games/{mine}", "Your turn").hide()
    watched = [firing(host, rival) for _ in range(6)]
    watchers = [playing.another().go(f"/games/{game}", f"{host.username}’s turn") for game in watched]

    playing.fire("J10")
    ok(rival.fire(mine, "J10"))
    playing.sees("Your turn")
    for game in watched:
        ok(host.fire(game, "A1"))
    for tab in watchers:
        expect(tab.square("A1")).to_have_attribute("data-mark", "hit")
    assert "player_away" not in told(api, mine)

    # It was following all along, or the server could not tell that it has gone.
    playing.page.close()
    eventually(lambda: "player_away" in told(api, mine), "the player to be missed")


def test_a_player_with_more_games_than_connections_is_present_in_all(open_tab, api, pair):
    me, rival = pair
    games = [firing(rival, me) for _ in range(7)]
    tab = open_tab(me).without_socket()
    for game in games:
        tab.go("/how-to-play", "How to play").go(f"/games/{game}", f"{rival.username}’s turn")
    ok(rival.fire(games[-1], "J10"))
    tab.fire("A1")
    assert [game for game in games if "player_away" in told(api, game)] == []

    tab.page.reload()
    expect(tab.square("A1")).to_have_attribute("data-mark", "hit")
    for game in games:
        ok(rival.fire(game, "J9"))
        eventually(lambda game=game: not api.look(game)["players"][1]["away_until"], "presence")
    tab.fire("A2")
