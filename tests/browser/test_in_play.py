"""Time, trouble and onlookers, against an opponent who plays through the API."""

# ruff: noqa: RUF001 (the page has real apostrophes and signs)

import re
import time
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.browser.tab import drop_out, ranked_game
from tests.support.players import firing, ok, placing

pytestmark = pytest.mark.xdist_group("browser")


def squares_fired(api, game):
    return [shot["square"] for shot in ok(api.get(f"/games/{game}/shots"))["results"]]


def test_the_countdown_follows_the_servers_clock_and_the_title_follows_the_turn(open_tab, api, pair):
    me, rival = pair
    game = firing(me, rival)
    tab = open_tab(me)
    tab.page.clock.install(time=datetime.now(UTC) + timedelta(hours=3))
    tab.go(f"/games/{game}", "Your turn")
    timer = tab.main.get_by_role("timer")
    expect(timer).to_have_text(re.compile(r"^(10:00|[89]:\d\d)$"))
    tab.page.clock.fast_forward("05:00")
    expect(timer).to_have_text(re.compile(r"^(5:00|[34]:\d\d)$"))

    expect(tab.page).to_have_title("● Your turn · Sea Battle")
    tab.fire("J10")
    expect(tab.page).not_to_have_title(re.compile("Your turn"))
    tab.square("J9").click()
    expect(tab.toast).to_have_text("It is not your turn yet.")
    ok(rival.fire(game, "A1"))
    expect(tab.page).to_have_title(re.compile("Your turn"))
    tab.square("J10").click()
    expect(tab.toast).to_contain_text("You have already fired at J10.")
    assert squares_fired(api, game) == ["J10", "A1"]


def test_a_time_out_tells_of_the_automatic_shot_and_the_next_forfeits(open_tab, sandbox, sandbox_pair):
    me, rival = sandbox_pair
    game = firing(me, rival)
    tab = open_tab(me, at=sandbox).go(f"/games/{game}", "Your turn")
    sandbox.run_out(game)
    tab.sees(f"{rival.username}’s turn")
    expect(tab.main.locator(".warnings")).to_contain_text(
        f"You ran out of time, so an automatic shot was fired at {squares_fired(sandbox, game)[0]}. "
        "The next time-out in a row forfeits the game."
    )
    ok(rival.fire(game, "J10"))
    sandbox.run_out(game)
    tab.sees("You lost")
    expect(tab.main).to_contain_text("You ran out of time twice in a row.")
    expect(tab.main.locator(".warnings")).to_be_hidden()


def test_a_placing_time_out_shows_the_fleet_that_was_dealt(open_tab, sandbox, sandbox_pair):
    me, rival = sandbox_pair
    game = placing(me, rival)
    ok(rival.act(game, "ready"))
    tab = open_tab(me, at=sandbox).go(f"/games/{game}", "Place your fleet")
    sandbox.run_out(game)
    tab.sees("Your turn")
    expect(tab.main.locator(".warnings")).to_contain_text("the fleet was placed at random")
    shown = tab.own.locator("[data-ship]").evaluate_all("cells => cells.map(cell => cell.dataset.square)")
    assert set(shown) == {one for ship in me.look(game)["players"][0]["fleet"] for one in ship["squares"]}
    tab.fire("J10")
    expect(tab.main.locator(".warnings")).to_be_hidden()


def test_an_opponent_who_drops_out_has_a_countdown_to_come_back(open_tab, pair):
    me, rival = pair
    game = firing(me, rival)
    tab = open_tab(me).go(f"/games/{game}", "Your turn")
    drop_out(rival, game)
    warning = tab.main.locator(".warnings")
    expect(warning).to_have_text(
        re.compile(rf"{rival.username} lost the connection, and has (5:00|[34]:\d\d) to come back"),
        use_inner_text=True,
    )
    rival.look(game)
    expect(warning).to_be_hidden()


def test_a_ranked_player_whose_opponent_drops_out_is_told_to_declare_ready(open_tab, pair):
    me, rival = pair
    game = ranked_game(me, rival)
    tab = open_tab(me).go(f"/games/{game}", "Place your fleet")
    drop_out(rival, game)
    advice = tab.main.get_by_text("Declare ready, or nobody wins.").filter(visible=True)
    expect(advice).to_be_visible()
    ok(me.act(game, "ready"))
    expect(advice).to_be_hidden()


def test_a_shot_whose_reply_is_lost_is_sent_again_and_taken_once(open_tab, api, pair):
    me, rival = pair
    game = firing(me, rival, after_hit="fire_again")
    tab = open_tab(me).without_socket()
    tab.requests_may_fail = True
    # With the stream down as well, the reply is the only way to learn of the shot.
    tab.page.route(
        f"**/games/{game}/events*",
        lambda route: (
            route.abort() if "event-stream" in route.request.headers["accept"] else route.fallback()
        ),
    )
    statuses = []

    def lose_the_first_reply(route):
        reply = route.fetch()
        statuses.append(reply.status)
        return route.abort() if len(statuses) == 1 else route.fulfill(response=reply)

    tab.page.route("**/shots", lose_the_first_reply)
    tab.go(f"/games/{game}", "Your turn").fire("A1", lambda square: square.dblclick())
    assert statuses == [201, 200]
    assert squares_fired(api, game) == ["A1"]


def test_the_game_is_followed_from_other_screens_and_forfeit_asks_first(open_tab, api, pair):
    me, rival = pair
    game = firing(rival, me)
    tab = open_tab(me).go(f"/games/{game}", f"{rival.username}’s turn")
    tab.link("How to play").click()
    tab.sees("How to play")
    tab.page.reload()
    expect(tab.banners).to_contain_text("Your game is still going on.")
    ok(rival.fire(game, "J10"))
    expect(tab.banners).to_contain_text("It is your turn.")
    tab.link("Go to the game").click()
    expect(tab.own_square("J10")).to_have_accessible_name("J10, miss, latest shot")

    tab.button("Forfeit").click()
    tab.button("Keep playing").click()
    assert api.look(game)["status"] == "firing"
    tab.button("Forfeit").click()
    tab.page.get_by_role("dialog").get_by_role("button", name="Forfeit").click()
    tab.sees("You lost")
    result = api.look(game)["result"]
    assert (result["winner"], result["reason"]) == (0, "left")


@pytest.mark.parametrize("status", [503, 429])
def test_a_refused_shot_is_sent_again_with_its_number_however_long_that_takes(open_tab, api, pair, status):
    me, rival = pair
    game, tab, sent = firing(me, rival), open_tab(me).without_socket(), []
    tab.requests_may_fail = True
    tab.page.clock.install()

    def refuse_three_times(route):
        sent.append(route.request.post_data_json)
        if len(sent) > 3:
            return route.fallback()
        return route.fulfill(status=status, headers={"Retry-After": "1"}, json={"code": "unavailable"})

    tab.page.route("**/shots", refuse_three_times)
    tab.go(f"/games/{game}", "Your turn").square("A1").click()
    tab.until(lambda: sent, "the first try")
    tab.page.clock.fast_forward("03:00")
    expect(tab.square("A1")).to_have_attribute("data-mark", "hit")
    assert sent == [{"square": "A1", "number": 1}] * 4
    assert squares_fired(api, game) == ["A1"]


def test_a_spectator_follows_by_link_and_sees_no_ship_until_the_end(open_tab, pair):
    host, guest = pair
    game = firing(host, guest)
    tab = open_tab().go(f"/games/{game}", f"{host.username}’s turn")
    tab.square("B1").click()
    ok(host.fire(game, "A1", 1))
    expect(tab.square("A1")).to_have_accessible_name("A1, hit, latest shot")
    expect(tab.main.locator(".ship")).to_have_count(0)
    ok(guest.act(game, "leave"))
    tab.sees(f"{host.username} won")
    expect(tab.main.locator(".ship")).to_have_count(10)
    expect(tab.main.get_by_text("never moved")).to_have_count(2)
    assert tab.page.evaluate("localStorage['seabattle.token']") is None


def test_a_read_that_a_proxy_limits_is_made_again_when_it_says(open_tab, pair):
    me, rival = pair
    game, tab, asked_at = firing(me, rival), open_tab(me), []
    tab.requests_may_fail = True

    def limit_the_first(route):
        asked_at.append(time.monotonic())
        if len(asked_at) > 1:
            return route.fallback()
        return route.fulfill(status=429, headers={"Retry-After": "2"}, body="<h1>Too many requests</h1>")

    tab.page.route(f"**/games/{game}", limit_the_first)
    tab.go(f"/games/{game}", "Your turn")
    assert asked_at[1] - asked_at[0] >= 2


def test_signing_in_costs_the_game_in_hand_only_with_the_right_password_and_a_yes(open_tab, api, pair):
    me, rival = pair
    guest = api.guest()
    game = firing(guest, rival)
    tab = open_tab(guest).go(f"/games/{game}", "Your turn").go("/sign-in?next=/my-games", "Sign in")
    tab.requests_may_fail = True
    tab.enter("Sign in", me.username, "not the password")
    expect(tab.main.get_by_role("alert")).to_have_text("The username or the password is wrong.")
    tab.enter("Sign in", me.username)
    with tab.page.expect_response("**/tokens/current"):
        tab.button("Keep playing").click()
    assert (tab.player(api).look(game)["you"], api.look(game)["status"]) == (0, "firing")
    assert len(ok(me.get("/tokens"))["results"]) == 1

    tab.enter("Sign in", me.username)
    tab.button("Forfeit").click()
    tab.sees("My games")
    assert api.look(game)["result"]["reason"] == "left"
