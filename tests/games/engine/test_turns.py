"""Turns of several shots."""

from dataclasses import replace
from random import Random

import pytest

from core.board import each
from games.engine.expiry import expire
from games.engine.firing import WrongCount, fire, fire_salvo, plan
from games.engine.placing import declare_ready
from games.engine.rules import SALVO, Timer
from games.engine.state import Refused
from games.play.computer import aim
from tests.support.engine import NOON, at, placing, types
from tests.support.house_rules import ruleset_for, table

THREE = ruleset_for({"shots": 3})


def firing(ruleset, **options):
    state = placing(ruleset, **options)
    for seat in (0, 1):
        state = declare_ready(state, seat, NOON, Random(seat)).state
    return state


def water(state, seat):
    """Where this seat would miss."""
    enemy = state.side(1 - seat)
    return list(each(state.board.everywhere & ~enemy.occupied & ~enemy.struck))


def turns(step):
    return [event["turn"] and tuple(event["turn"].values()) for event in step.events if "shot" in event]


def test_a_turn_keeps_its_timer_until_its_last_shot():
    state = start = firing(THREE)
    for second, left in ((5, 2), (10, 1)):
        state = fire(state, 0, water(state, 0)[0], at(second)).state
        assert (state.turn, state.shots_left, state.deadline) == (0, left, start.deadline)
    state = fire(state, 0, water(state, 0)[0], at(15)).state
    assert (state.turn, state.shots_left, state.deadline) == (1, 3, at(45))


def test_a_salvo_is_a_shot_for_each_of_the_shooters_ships_afloat():
    state = firing(SALVO)
    destroyer = list(each(state.side(1).fleet[-1].squares))
    step = fire_salvo(state, 0, [*destroyer, *water(state, 0)[:3]], NOON)
    assert turns(step) == [(0, 2, 4), (0, 3, 3), (0, 4, 2), (0, 5, 1), (1, 6, 4)]
    assert fire_salvo(step.state, 1, water(state, 1)[:4], NOON).state.shots_left == 5


def test_a_turn_has_no_more_shots_than_there_are_squares_left():
    state = firing(ruleset_for(table(5, 5, 2, shots=4, together=True)))
    for _ in range(10):
        state = fire_salvo(state, state.turn, water(state, state.turn)[:4], NOON).state
    for seat in (0, 1):
        state = fire_salvo(
            state, seat, [*water(state, seat), state.side(1 - seat).fleet[0].start], NOON
        ).state
    assert (state.turn, state.shots_left) == (0, 1)


def test_a_salvo_is_fired_to_its_end_though_the_last_ship_sinks_first():
    state = firing(ruleset_for(table(5, 5, 1, shots=3, together=True)))
    step = fire_salvo(state, 0, [state.side(1).fleet[0].start, *water(state, 0)[:2]], NOON)
    assert (types(step), step.state.winner) == (["shot_fired"] * 3 + ["game_ended"], 0)
    assert turns(step) == [(0, 2, 2), (0, 3, 1), None]


def test_shots_answered_one_by_one_stop_when_the_last_ship_sinks():
    state = firing(ruleset_for(table(5, 5, 1, shots=3)))
    assert types(fire(state, 0, state.side(1).fleet[0].start, NOON)) == ["shot_fired", "game_ended"]


def test_nobody_learns_one_answer_of_a_salvo_first():
    state = firing(SALVO)
    with pytest.raises(Refused, match="called together"):
        fire(state, 0, 0, NOON)
    for size in (0, 1, 4, 6):
        with pytest.raises(WrongCount):
            fire_salvo(state, 0, range(size), NOON)
    with pytest.raises(Refused, match="one by one"):
        fire_salvo(firing(THREE), 0, range(3), NOON)


@pytest.mark.parametrize(("ruleset", "fired", "left"), [(SALVO, 0, 5), (THREE, 1, 2)])
def test_one_time_out_fires_the_rest_of_the_turn(ruleset, fired, left):
    state = firing(ruleset)
    for square in water(state, 0)[:fired]:
        state = fire(state, 0, square, NOON).state
    step = expire(state, at(30), at(30), Random(1), aim)
    assert types(step) == ["timed_out", *["shot_fired"] * left]
    assert all(event["shot"]["automatic"] for event in step.events[1:])
    assert (step.state.turn, step.state.side(0).timeouts) == (1, 1)


def test_a_plan_fires_whole_salvos_and_what_is_too_short_for_one_is_dropped():
    state = firing(SALVO, timer=Timer.DAILY)
    with pytest.raises(WrongCount):
        plan(state, 0, water(state, 0)[:4], NOON)
    state = plan(state, 0, water(state, 0)[:13], NOON).state
    for shots, kept in ((10, 3), (5, 0)):
        step = fire_salvo(state, 1, water(state, 1)[:5], NOON)
        state = step.state
        assert (len(step.events), len(state.side(0).plan)) == (shots, kept)
    assert (state.turn, state.shots_left) == (0, 5)


def test_a_hit_stops_a_plan_in_the_middle_of_a_turn():
    state = firing(THREE, timer=Timer.DAILY)
    first, *others = water(state, 0)[:4]
    state = plan(state, 0, [first, state.side(1).fleet[0].start, *others], NOON).state
    assert (state.turn, state.shots_left, state.side(0).plan) == (0, 1, ())


@pytest.mark.parametrize("naming", [True, False])
def test_a_hit_names_its_ship_only_if_the_rules_say_so(naming):
    state = firing(replace(THREE, rules=replace(THREE.rules, hits_name_ship=naming)))
    hit, miss = (
        fire(state, 0, at, NOON).events[0]["shot"]
        for at in (state.side(1).fleet[0].start, water(state, 0)[0])
    )
    assert (hit["ship_name"], hit["ship"], miss["ship_name"]) == ("carrier" if naming else None, None, None)
