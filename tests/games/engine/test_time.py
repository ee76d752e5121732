from random import Random

import pytest

from games.engine.absence import come_back, go_away
from games.engine.expiry import expire
from games.engine.firing import fire
from games.engine.placing import declare_ready, shuffle, sit
from games.engine.rules import TEN_SHIP, Level, Timer
from games.engine.state import Refused, Side, Step
from games.engine.timers import extend, restart_timers
from tests.support.board import parse_square
from tests.support.engine import NOON, at, firing, placing, types, waiting
from tests.support.fleets import OCCUPIED

RNG = Random(1)
DAY = 24 * 3600


def run_out(state, seconds, square="J10"):
    return expire(state, at(seconds), at(seconds), RNG, lambda *_: [parse_square(square)])


def test_nothing_expires_early():
    assert run_out(firing(), 29.999).events == ()


def test_a_late_placer_gets_a_fresh_layout_and_is_ready():
    before = declare_ready(placing(), 1, NOON, RNG).state
    step = run_out(before, 90)
    assert types(step) == ["timed_out", "player_ready", "firing_started"]
    assert step.events[1]["automatic"]
    assert step.state.side(0).fleet != before.side(0).fleet
    assert step.state.side(1) == before.side(1)


def test_a_placing_time_out_is_the_first_of_two():
    step = run_out(run_out(placing(), 90).state, 120)
    assert types(step) == ["timed_out", "game_ended"]
    assert (step.state.winner, step.state.reason) == (1, "timeout")


def test_a_shot_of_ones_own_clears_the_count():
    step = run_out(firing(TEN_SHIP), 30, "A1")
    assert (types(step), step.events[1]["shot"]["automatic"]) == (["timed_out", "shot_fired"], True)
    state = fire(step.state, 0, parse_square("B1"), at(31)).state
    assert types(run_out(state, 61)) == ["timed_out", "shot_fired"]


def test_an_automatic_shot_can_win():
    state = firing(TEN_SHIP)
    *most, last = OCCUPIED["ten_ship"]
    for square in most:
        state = fire(state, 0, parse_square(square), NOON).state
    assert run_out(state, 30, last).events[-1]["result"] == {"winner": 0, "reason": "sunk"}


def test_a_table_closes_after_half_an_hour():
    assert not run_out(waiting(), 1799).state.over
    assert run_out(waiting(), 1800).state.reason == "expired"


def test_an_untimed_game_is_aborted_a_week_after_its_last_move():
    state = shuffle(placing(timer=Timer.OFF, computer=Level.EASY), 0, at(DAY), RNG).state
    assert not run_out(state, 8 * DAY - 1).state.over
    assert run_out(state, 8 * DAY).events[0]["result"] == {"winner": None, "reason": "expired"}


def test_the_turn_timer_runs_while_a_player_is_away():
    step = run_out(go_away(firing(), 0, at(1)).state, 100)
    assert types(step) == ["timed_out", "shot_fired"]
    assert run_out(step.state, 100).events[0]["result"] == {"winner": 1, "reason": "disconnected"}


def test_coming_back_stops_the_away_time():
    step = go_away(placing(), 0, NOON).then(come_back, 0, at(59))
    assert types(step) == ["player_away", "player_back"]
    assert step.state == placing()


def test_the_one_away_longer_loses_even_after_an_outage():
    state = go_away(placing(), 1, at(1)).then(go_away, 0, at(2)).state
    assert run_out(state, 80).state.winner == 0
    assert run_out(restart_timers(state, at(500)).state, 560).state.winner == 0


def test_the_away_time_starts_no_sooner_than_placing():
    dropped = go_away(waiting(), 0, NOON)
    assert dropped.events == ()
    assert sit(dropped.state, 1, Side(), at(100), RNG).state.side(0).away_until == at(160)
    assert come_back(dropped.state, 0, at(1)) == Step(waiting())


def test_nobody_is_away_with_the_timer_off():
    state = firing(timer=Timer.OFF, computer=Level.EASY)
    assert go_away(state, 0, NOON) == Step(state)


def test_an_outage_starts_timers_afresh_but_never_shortens_one():
    state = restart_timers(go_away(firing(), 1, NOON).state, at(500)).state
    assert (state.deadline, state.side(1).away_until) == (at(530), at(560))
    assert restart_timers(extend(firing(), 600, NOON).state, at(20)).state.deadline == at(630)


def test_only_a_running_timer_can_be_extended():
    assert restart_timers(waiting(), at(5)).events == ()
    with pytest.raises(Refused):
        extend(waiting(), 60, NOON)


def test_an_outage_leaves_an_untimed_game_half_an_hour_at_least_but_no_new_week():
    state = placing(timer=Timer.OFF, computer=Level.EASY)
    assert restart_timers(state, at(DAY)).state == state
    assert restart_timers(state, at(9 * DAY)).state.closes_at == at(9 * DAY + 1800)
