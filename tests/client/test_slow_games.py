"""Slow games: plans, the runner and `seabattle-play`."""

import pytest
from seabattle_client import Bot, errors

from tests.client.gateway import lose_reply
from tests.client.opponents import knowing, leave_once_the_bot_is_ready
from tests.support.players import PASSWORD, firing, ok
from tests.support.service import eventually


def ids(games):
    return [game.id for game in games]


def test_lists_go_by_pace(bots, connect):
    ada, bob = bots
    client, slow, live = connect(ada), firing(ada, bob, timer="daily"), firing(ada, bob)
    assert [(game.id, game.pace, game.plan) for game in client.my_turns()] == [
        (live, "live", None),
        (slow, "slow", ()),
    ]
    assert ids(client.my_turns(pace="slow")) == ids(client.games(pace="slow")) == [slow]
    assert ids(client.games()) == ids(client.my_games(pace="live")) == [live]


def test_a_plan_is_a_list_or_a_string_and_a_lost_reply_fires_nothing_twice(bots, connect, gateway):
    ada, bob = map(connect, bots)
    game = firing(*bots, timer="daily")
    assert bob.set_plan(game, " a6, B6  c6").plan == ("A6", "B6", "C6")
    assert bob.set_plan(game, []).plan == ()
    gateway.on(f"{game}/plan", lose_reply)
    with pytest.raises(errors.AlreadyFired):
        ada.set_plan(game, iter(["J10", "J9"]))
    assert ([shot.square for shot in ada.shots(game)], ada.game(game).plan) == (["J10"], ("J9",))


def test_a_bot_plays_a_slow_challenge_but_keeps_its_place_for_a_live_one_and_does_not_wait(
    bots, connect, background
):
    ada, bob = bots
    client = connect(ada)
    assert (client.preferences().slow_games, client.set_preferences(slow_games=True).slow_games) == (
        False,
        True,
    )
    slow, second = (
        bob.create(invite="ada", options={"timer": "daily", "first_shot": "host"}) for _ in range(2)
    )
    running = background(Bot(client, knowing).play_challenges, games=1, at_once=1)
    eventually(lambda: bob.look(slow)["status"] == "placing", "the bot to join")
    ok(bob.act(slow, "ready"))
    eventually(lambda: bob.look(slow)["turn"], "the bot to be ready")
    ok(bob.fire(slow, "J10"), 201)
    eventually(lambda: bob.look(slow)["turn"]["number"] == 3, "the bot's shot")
    leave_once_the_bot_is_ready(bob, bob.create(invite="ada"))
    running.result(60)
    assert [bob.look(game)["status"] for game in (slow, second)] == ["firing", "waiting"]


def test_a_slow_game_counts_once_it_ends(bots, connect):
    game, ended = firing(*bots, timer="daily", after_hit="fire_again"), []
    Bot(connect(bots[0]), knowing, on_end=ended.append).run(challenges=True, games=1)
    assert [(each.id, each.won) for each in ended] == [(game, True)]


def test_a_slow_game_in_the_terminal(web, play):
    ada, bob = web.api.account("ada"), web.api.account("bob")
    game = firing(ada, bob, timer="daily")
    terminal = play(web.url, "--user", "ada", "--next")
    terminal.answer("Password", PASSWORD)
    assert "plan B7 C8 D9" in terminal.answer(r"Fire at \((1 d 0 h|23 h 5\d min)\)", "plan j10 j9, A1 j8")
    terminal.answer("Waiting >", "B7")
    assert "not your move" in terminal.answer("Waiting >", "plan J10")
    terminal.expect("already fired at J10")
    terminal.expect("Waiting >")
    ok(bob.put(f"/games/{game}/plan", {"squares": ["A10", "B10", "C10"]}))
    terminal.answer("The game has moved on", "")
    assert "You fire at A1" in terminal.answer("Fire at \\(", "quit")
    assert terminal.ends()[0] == 0
    assert (ada.look(game)["turn"]["number"], ada.look(game)["plan"]) == (7, [])

    terminal = play(web.url, "--user", "ada", "--host", "--timer", "three_days")
    terminal.answer("Waiting >", "quit")
    assert "To come back" in terminal.ends()[1]
    assert len(ok(bob.get("/games", status="waiting", pace="slow"))["results"]) == 1
