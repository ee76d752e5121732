from datetime import datetime, timedelta

import pytest
from seabattle_client import verify_record
from seabattle_client.errors import BadRecord

from games.engine import absence, timers
from games.engine.state import Pauser, Refused
from games.play import pausing, store
from games.play.computer import take_shot
from games.play.loading import read
from tests.support.clock import sweep_after
from tests.support.players import firing, ok, placing, problem
from tests.support.snapshots import advance, comparable

STAFF, ORGANISER = Pauser
A_MONTH = 30 * 24 * 3600


def pause(game_id, by=STAFF, note=""):
    with store.locked(game_id) as game:
        pausing.pause(game, by, note)


def resume(game_id, by=STAFF):
    with store.locked(game_id) as game:
        pausing.resume(game, by)


def play(game_id, move, *arguments):
    with store.locked(game_id) as game:
        store.apply(game, move(game.state, *arguments, game.now))


def left(seen, moment):
    return datetime.fromisoformat(moment) - datetime.fromisoformat(seen["server_time"])


@pytest.mark.parametrize("timer", ["normal", "daily"])
def test_nothing_falls_due_in_a_paused_game_and_nobody_can_move(ada, bob, timer):
    being_placed, game = placing(ada, bob, timer=timer), firing(ada, bob, timer=timer)
    for each in (being_placed, game):
        pause(each, note="A complaint")
    sweep_after(A_MONTH)
    seen = ada.look(game)
    assert (seen["status"], seen["paused"], seen["deadline"]) == ("firing", True, None)
    assert (seen["pause"]["by"], seen["pause"]["note"]) == ("staff", "A complaint")
    for refused in (ada.fire(game, "A1"), ada.act(being_placed, "ready"), ada.act(being_placed, "shuffle")):
        assert problem(refused) == (409, "paused")
    assert ok(ada.get("/me/games", status="my_turn"))["results"] == []
    assert {row.id for row in pausing.paused_games()} == {being_placed, game}

    resume(game)
    assert [each["id"] for each in ok(ada.get("/me/games", status="my_turn"))["results"]] == [game]
    ok(ada.fire(game, "A1"))


def test_each_timer_goes_on_with_at_least_what_it_had_and_events_tell_it_all(ada, bob, eve):
    game = firing(ada, bob)
    play(game, absence.go_away, 1)
    play(game, timers.extend, 600)
    before = eve.look(game)
    pause(game)
    paused = eve.look(game)
    assert [player["away_until"] for player in paused["players"]] == [None, None]
    play(game, absence.go_away, 0)
    resume(game)

    after = eve.look(game)
    stood = datetime.fromisoformat(after["server_time"]) - datetime.fromisoformat(before["server_time"])
    assert timedelta() <= left(before, before["deadline"]) - left(after, after["deadline"]) <= stood
    away = [left(after, player["away_until"]).total_seconds() for player in after["players"]]
    assert 0 < away[0] <= 60 < 600 < away[1]
    events = eve.events(game, after=before["last_event"])
    assert [event["type"] for event in events] == ["paused", "resumed"]
    assert comparable(advance(before, events[:1])) == comparable(paused)
    assert comparable(advance(before, events)) == comparable(after)


def test_a_slow_game_gains_no_time(ada, bob):
    game = firing(ada, bob, timer="daily")
    before = ada.look(game)
    pause(game)
    resume(game)
    paused, resumed = ada.events(game, after=before["last_event"])
    at = datetime.fromisoformat
    assert at(resumed["deadline"]) - at(before["deadline"]) == at(resumed["at"]) - at(paused["at"])


def test_a_game_goes_on_only_when_all_who_paused_it_have_resumed_it(ada, bob):
    game = firing(ada, bob)
    pause(game, ORGANISER, "Fire drill")
    pause(game, ORGANISER, "Fire drill")
    pause(game, STAFF, "A complaint")
    resume(game, STAFF)
    resume(game, STAFF)
    assert ada.look(game)["pause"]["note"] == "Fire drill"
    resume(game, ORGANISER)
    assert [event["type"] for event in ada.events(game, after=6)] == [*["paused"] * 3, "resumed"]


def test_the_computer_waits_too(ada):
    game = ada.create(options={"first_shot": "host", "timer": "off"})
    ok(ada.act(game, "ready"))
    ok(ada.fire(game, "A1"))
    pause(game)
    sweep_after(A_MONTH)
    take_shot(game, 2)
    assert read(game).state.next_shot == 2
    resume(game)
    take_shot(game, 2)
    assert read(game).state.next_shot == 3


def test_a_table_cannot_be_paused_and_a_player_can_leave_a_paused_game(ada, bob):
    with pytest.raises(Refused):
        pause(ada.create(opponent="player"))
    game = firing(ada, bob)
    pause(game)
    resume(game)
    ok(ada.fire(game, "A1"))
    pause(game)
    assert ok(ada.act(game, "leave"))["paused"] is False

    record = ok(ada.get(f"/games/{game}/record"))
    verify_record(record)
    next(event for event in record["events"] if event["type"] == "resumed")["type"] = "unknown"
    with pytest.raises(BadRecord, match="shot_fired comes while the game is paused"):
        verify_record(record)
