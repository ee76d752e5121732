"""Each game's time stands still until it is moved on."""

import time
from datetime import datetime, timedelta

import pytest

from tests.support.players import errors, ok, problem
from tests.support.websocket import Socket

pytestmark = pytest.mark.xdist_group("sandbox")


def between(earlier, later):
    return (datetime.fromisoformat(later) - datetime.fromisoformat(earlier)).total_seconds()


def test_time_stands_still_whatever_is_played(sandbox):
    staged = sandbox.stage("my_turn")
    began = staged.look()["server_time"]
    for player, square in [(staged.me, "A1"), (staged.rival, "A1"), (staged.me, "A2")]:
        game = ok(player.fire(staged.id, square), 201)["game"]
        assert (game["server_time"], between(began, game["deadline"])) == (began, 30)
    with Socket(sandbox.url, staged.me.token) as socket:
        socket.send(type="ping")
        assert socket.next()["server_time"] == began
        staged.advance(10)
        next_game = staged.me.look(staged.me.create())
        socket.send(type="ping")
        assert socket.next()["server_time"] == next_game["server_time"]


def test_a_deadline_that_the_real_clock_has_passed_does_not_expire(sandbox):
    staged = sandbox.stage("wrong_clock")
    game = staged.look()
    assert datetime.fromisoformat(game["deadline"]) < datetime.now().astimezone() - timedelta(minutes=50)
    time.sleep(2.5)  # A sweep has run.
    assert staged.look() == game


def test_each_timer_runs_at_its_own_moment_and_only_in_that_game(sandbox):
    staged, other = sandbox.stage("placing"), sandbox.stage("placing")
    began, untouched = staged.look(), other.look()
    assert staged.advance(89.999)["last_event"] == began["last_event"]
    assert staged.advance(0.001)["status"] == "firing"
    game = staged.advance(3600)
    assert (game["result"]["reason"], between(began["server_time"], game["server_time"])) == ("timeout", 3690)
    timed_out = [event for event in staged.events() if event["type"] == "timed_out"]
    assert [between(began["server_time"], event["at"]) for event in timed_out] == [90, 90, 120]
    assert other.look() == untouched


def test_an_away_opponent_forfeits_and_looking_on_does_not_bring_them_back(sandbox):
    staged = sandbox.stage("opponent_away", opponent="automatic")
    assert staged.advance(59)["result"] is None
    assert staged.advance(1)["result"] == {**staged.look()["result"], "winner": 0, "reason": "disconnected"}


def test_an_ordinary_game_against_the_computer_has_such_a_clock_too(sandbox):
    guest = sandbox.guest()
    game = guest.create(options={"computer": "easy", "first_shot": "host"})
    ok(guest.act(game, "ready"))
    ok(guest.fire(game, "A1"), 201)
    assert guest.look(game, wait=30)["turn"]["number"] == 3
    seen = ok(sandbox.controls.post(f"/sandbox/games/{game}/advance", {"seconds": 24 * 3600}))
    assert (seen["result"]["reason"], seen["you"]) == ("timeout", None)
    while (analysis := guest.get(f"/games/{game}/analysis")).status_code == 202:
        time.sleep(0.2)
    assert len(ok(analysis)["shots"]) == 4


def test_time_only_goes_forward(sandbox):
    staged = sandbox.stage("my_turn")
    before, path = staged.look(), f"/sandbox/games/{staged.id}/advance"
    for seconds in (-1, "30", True, None, 1e12):
        assert errors(sandbox.controls.post(path, {"seconds": seconds}))[0][0] == "seconds"
    assert staged.look() == before
    assert problem(sandbox.controls.post("/sandbox/games/none/advance", {"seconds": 1})) == (404, "not_found")
