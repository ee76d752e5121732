from random import Random

import pytest

from games.engine.endings import leave
from games.engine.firing import fire
from games.engine.placing import declare_ready, place, place_and_declare, shuffle, sit
from games.engine.rules import TEN_SHIP, AfterHit, FirstShot, Level, Timer
from games.engine.state import Refused, Side, Step
from tests.support.board import parse_square
from tests.support.engine import NOON, at, firing, placing, types, waiting
from tests.support.fleets import OCCUPIED

RNG = Random(0)


def shoot(state, *squares):
    step = Step(state)
    for square in squares:
        step = step.then(fire, step.state.turn, parse_square(square), at(5))
    return step


def refusal(move, *args, **kwargs):
    with pytest.raises(Refused) as raised:
        move(*args, **kwargs)
    return raised.value.code


def test_nothing_is_placed_until_both_seats_are_filled():
    assert waiting().side(0).fleet == ()
    step = sit(waiting(), 1, Side(), NOON, RNG)
    assert types(step) == ["player_joined", "placing_started"]
    assert [len(side.fleet) for side in step.state.sides] == [5, 5]


@pytest.mark.parametrize(("after_hit", "turns"), [("alternate", [1, 0, 1]), ("fire_again", [0, 0, 1])])
def test_who_fires_after_a_hit(after_hit, turns):
    step = shoot(firing(after_hit=AfterHit(after_hit)), "A5", "B5", "J10")
    assert [event["turn"]["seat"] for event in step.events] == turns


def test_only_a_sinking_names_the_ship():
    miss, _, hit, sunk = (e["shot"] for e in shoot(firing(TEN_SHIP), "J10", "J10", "A5", "B5").events)
    assert [(shot["result"], shot["ship"]) for shot in (miss, hit)] == [("miss", None), ("hit", None)]
    assert (sunk["result"], sunk["ship"]["name"], sunk["ship"]["squares"]) == (
        "sunk",
        "submarine",
        ["A5", "B5"],
    )


def test_a_square_beside_a_sunk_ship_is_a_legal_miss():
    assert shoot(firing(TEN_SHIP), "J5", "J6").events[-1]["shot"]["result"] == "miss"


def test_sinking_the_last_ship_wins():
    step = shoot(firing(TEN_SHIP), *OCCUPIED["ten_ship"])
    shot, last = step.events[-2:]
    assert (shot["turn"], shot["deadline"]) == (None, None)
    assert (last["status"], last["result"]) == ("finished", {"winner": 0, "reason": "sunk"})


def test_refusals_come_in_the_documented_order():
    state = shoot(firing(), "A1", "A1").state
    a1 = parse_square("A1")
    assert refusal(fire, leave(state, 0, NOON).state, 1, a1, NOON, number=9) == "game_over"
    assert refusal(fire, placing(), 1, a1, NOON, number=9) == "wrong_phase"
    assert refusal(fire, state, 1, a1, NOON, number=9) == "stale_shot"
    assert refusal(fire, state, 1, a1, NOON, number=3) == "not_your_turn"
    assert refusal(fire, state, 0, a1, NOON, number=3) == "already_fired"
    assert refusal(shuffle, leave(state, 0, NOON).state, 0, NOON, RNG) == "game_over"
    assert refusal(shuffle, state, 0, NOON, RNG) == "already_ready"
    assert refusal(shuffle, waiting(), 0, NOON, RNG) == "wrong_phase"


def test_ready_is_final_and_safe_to_repeat():
    state = declare_ready(placing(), 0, NOON, RNG).state
    mine, theirs = (side.fleet for side in state.sides)
    for later in (state, leave(state, 1, NOON).state):
        assert declare_ready(later, 0, NOON, RNG) == Step(later)
        assert place_and_declare(later, 0, mine[::-1], NOON, RNG) == Step(later)
    assert refusal(place_and_declare, state, 0, theirs, NOON, RNG) == "already_ready"
    assert refusal(place, state, 0, mine, NOON) == "already_ready"


@pytest.mark.parametrize(("first_shot", "seats"), [("host", {0}), ("random", {0, 1})])
def test_who_fires_first(first_shot, seats):
    state = declare_ready(placing(first_shot=FirstShot(first_shot)), 0, NOON, RNG).state
    assert {declare_ready(state, 1, NOON, Random(seed)).state.turn for seed in range(20)} == seats


@pytest.mark.parametrize(
    ("timer", "to_place", "to_fire"), [("normal", 90, 30), ("relaxed", 180, 60), ("quick", 45, 15)]
)
def test_each_shot_has_a_full_timer(timer, to_place, to_fire):
    assert placing(timer=Timer(timer)).deadline == at(to_place)
    assert shoot(firing(TEN_SHIP, timer=Timer(timer)), "A1").state.deadline == at(5 + to_fire)


def test_the_computer_is_not_timed():
    assert shoot(firing(computer=Level.EASY), "A1").state.deadline is None


def test_leaving_forfeits_once_both_seats_are_filled():
    assert leave(waiting(), 0, NOON).events[0]["result"] == {"winner": None, "reason": "cancelled"}
    assert leave(placing(), 0, NOON).events[0]["result"] == {"winner": 1, "reason": "left"}
