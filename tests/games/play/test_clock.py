import json
from base64 import b64decode
from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from config.celery import WORKERS, app
from core import redis_client
from games.models import Game
from games.play import jobs
from games.play.computer import take_shot
from games.play.loading import read
from tests.support import tasks
from tests.support.clock import let_pass, sweep_after
from tests.support.fleets import FLEETS
from tests.support.players import firing, ok, placing, sink_all
from tests.support.races import at_once
from tests.support.ranked import ranked
from tests.support.replay import replay

WEEK = 7 * 24 * 3600


def sent_to_computer():
    queued = [json.loads(message) for message in redis_client.client().lrange("computer", 0, -1)]
    return [json.loads(b64decode(message["body"]))[0] for message in queued]


def computers_turn(player, **options):
    game = player.create(options={"first_shot": "host", **options})
    ok(player.place(game, FLEETS["classic"], ready=True))
    taken = {square for ship in read(game).state.side(1).fleet for square in ship.plain["squares"]}
    ok(player.fire(game, next(f"A{row}" for row in range(1, 11) if f"A{row}" not in taken)))
    return game


def test_every_task_that_is_sent_by_name_exists_and_has_a_worker():
    for name in [
        jobs.COMPUTER_SHOT,
        jobs.ANALYSE,
        *(entry["task"] for entry in app.conf.beat_schedule.values()),
    ]:
        assert name in app.tasks
        assert app.amqp.router.route({}, name)["queue"].name in {
            name for names in WORKERS.values() for name in names
        }


def test_the_computers_shot_is_sent_for_and_happens_once_however_often_it_runs(ada):
    game = computers_turn(ada, after_hit="fire_again")
    assert (sent_to_computer(), ada.look(game)["deadline"]) == ([[game, 2]], None)
    # Not through the task, which after a hit would rightly take the next shot that is waiting.
    at_once(*[lambda: take_shot(game, 2)] * 4)
    take_shot(game, 2)
    assert [shot["seat"] for shot in ok(ada.get(f"/games/{game}/shots"))["results"]] == [0, 1]


@pytest.mark.parametrize("telling", ["core.jobs._send", "core.wakeups.publish"])
def test_a_stored_shot_is_acknowledged_whatever_goes_wrong_after_its_commit(ada, monkeypatch, telling):
    monkeypatch.setattr(telling, lambda *_: 1 / 0)
    assert read(computers_turn(ada)).state.computer_to_fire


def test_a_computers_shot_that_comes_after_the_end_does_nothing(ada):
    game = computers_turn(ada)
    last = ok(ada.act(game, "leave"))["last_event"]
    tasks.computer_shot(game, 2)
    tasks.computer_shot("nosuchgame00", 2)
    assert ada.look(game)["last_event"] == last


def test_the_sweep_sends_for_the_computer_again_if_its_task_was_lost(ada):
    game = computers_turn(ada)
    redis_client.client().flushdb()
    let_pass(Game.objects.get().due_at)
    tasks.sweep()
    tasks.sweep()
    assert sent_to_computer() == [[game, 2]]


def test_a_second_sweep_does_nothing(ada, bob):
    game = firing(ada, bob)
    let_pass(Game.objects.get().due_at)
    for _ in range(3):
        tasks.sweep()
    assert [event["type"] for event in ada.events(game, after=6)] == ["timed_out", "shot_fired"]


def test_a_late_move_stands_until_the_expiry_is_carried_out(ada, bob, settings):
    settings.SHOT_SECONDS = 0.001
    game = firing(ada, bob)
    assert read(game).state.deadline < timezone.now()
    assert not ok(ada.fire(game, "A1", 1), 201)["shot"]["automatic"]


def test_a_game_keeps_the_timer_lengths_that_it_was_made_with(ada, bob, settings):
    game = placing(ada, bob)
    settings.SHOT_SECONDS = 1
    for player in (ada, bob):
        ok(player.act(game, "ready"))
    table = read(game)
    assert table.state.deadline - table.now > timedelta(seconds=10)


def test_a_game_that_fails_is_put_off_and_does_not_hold_up_the_rest(ada, bob, caplog):
    broken, sound = firing(ada, bob), firing(ada, bob)
    Game.objects.filter(id=broken).update(state={"version": 999}, due_at=F("due_at") - timedelta(hours=1))
    sweep_after(31)
    assert ada.events(sound)[-1]["type"] == "shot_fired"
    assert Game.objects.get(id=broken).due_at > timezone.now()
    assert broken in caplog.text


LIVE_GAMES = {
    "table": lambda ada, bob: ada.create(opponent="player"),
    "challenge": lambda ada, bob: ada.create(invite="bob"),
    "placing": placing,
    "firing": firing,
    "untimed": lambda ada, bob: ada.create(options={"timer": "off"}),
    "computer's turn": lambda ada, bob: computers_turn(ada, timer="off"),
}


def assert_ended_once(player, game, reason):
    events, stored = player.events(game), read(game)
    assert [event for event in events if event["type"] == "game_ended"] == events[-1:]
    assert events[-1]["result"] == player.look(game)["result"] == player.news()[-1]["result"]
    assert events[-1]["result"]["reason"] == reason
    assert replay(game, stored.state.setup, events) == stored.state
    assert Game.objects.get(id=game).due_at is None
    assert ok(player.get("/me/games", status="live"))["results"] == []


@pytest.mark.parametrize("kind", LIVE_GAMES)
def test_every_live_game_can_be_left(ada, bob, kind):
    game = LIVE_GAMES[kind](ada, bob)
    for _ in range(2):
        ok(ada.act(game, "leave"), 200)
    assert_ended_once(ada, game, "cancelled" if kind in ("table", "challenge") else "left")


@pytest.mark.parametrize("kind", LIVE_GAMES)
def test_every_live_game_ends_if_it_is_left_alone(ada, bob, kind):
    game = LIVE_GAMES[kind](ada, bob)
    for _ in range(5):
        sweep_after(WEEK + 1)
    assert_ended_once(ada, game, "timeout" if kind in ("placing", "firing") else "expired")


def test_a_crowd_is_shared_by_two_connections_even_if_its_games_have_the_same_players(ada, bob, monkeypatch):
    monkeypatch.setattr("games.play.clock.CROWD", 2)
    rated = ranked(ada, bob)
    games = [rated, *(firing(*players) for players in [(ada, bob), (bob, ada)] * 3)]
    for _ in range(5):
        sweep_after(WEEK + 1)
    for player in (ada, bob):
        ended = [event["game"] for event in player.news() if event["type"] == "game_ended"]
        assert sorted(ended) == sorted(games)
    for game in games:
        assert replay(game, read(game).state.setup, ada.events(game)) == read(game).state


def test_sinking_and_declining_end_a_game_once_too(ada, bob):
    game = firing(ada, bob)
    sink_all(game, ada, bob)
    assert_ended_once(bob, game, "sunk")
    game = ada.create(invite="bob")
    ok(bob.act(game, "decline"))
    assert_ended_once(bob, game, "declined")
