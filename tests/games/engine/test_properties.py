"""Whole games of random moves, legal and not, in both rulesets and with every option."""

from contextlib import suppress
from random import Random

import orjson
from hypothesis import given, settings
from hypothesis import strategies as st

from games.engine.absence import come_back, go_away
from games.engine.endings import leave
from games.engine.expiry import expire
from games.engine.firing import fire
from games.engine.fleets import commitment
from games.engine.placing import declare_ready, shuffle, sit
from games.engine.rules import AfterHit, FirstShot, Timer
from games.engine.state import Refused, Side, State
from games.engine.storage import dump_setup, dump_state, load_setup, load_state
from games.engine.timers import next_expiry, restart_timers
from tests.support.engine import NOON, RANKED_RULESETS, at, setup_of
from tests.support.replay import replay, ship_from

setups = st.builds(
    setup_of,
    st.sampled_from(list(RANKED_RULESETS.values())),
    after_hit=st.sampled_from(AfterHit),
    first_shot=st.sampled_from(FirstShot),
    timer=st.sampled_from([Timer.NORMAL, Timer.QUICK, Timer.RELAXED]),
)
games = given(setups, st.integers(0, 2**32).map(Random))
seeded = settings(max_examples=40, derandomize=True, deadline=None, database=None)


def random_game(setup, rng):
    def aim(state, seat):
        return rng.sample(
            [square for square in range(100) if not state.side(1 - seat).struck >> square & 1], 1
        )

    step = sit(State("game", setup), 0, Side(), NOON, rng).then(sit, 1, Side(), NOON, rng)
    yield step
    seconds = 0
    while not step.state.over:
        seconds += rng.choices([0.125, 20], [300, 1])[0]
        state, seat, now = step.state, rng.randrange(2), at(seconds)
        weights = {
            (fire, seat, rng.randrange(100), now): 3000,
            (expire, now, now, rng, aim): 1500,
            (declare_ready, seat, now, rng): 100,
            (come_back, seat, now): 100,
            (shuffle, seat, now, rng): 20,
            (go_away, seat, now): 20,
            (restart_timers, now): 5,
            (leave, seat, now): 1,
        }
        [(move, *arguments)] = rng.choices(list(weights), weights.values())
        with suppress(Refused):
            step = move(state, *arguments)
            if step.state != state:
                yield step


@seeded
@games
def test_the_log_replays_to_the_state_and_every_answer_in_it_is_true(setup, rng):
    steps = list(random_game(setup, rng))
    log = [event for step in steps for event in step.events]
    last = log[-1]
    assert replay("game", setup, log) == steps[-1].state
    assert [event for event in log if event["type"] == "game_ended"] == [last]

    for event in log:
        if event["type"] == "player_ready":
            seat = event["seat"]
            fleet = tuple(map(ship_from, last["fleets"][seat]))
            assert event["fleet_commitment"] == commitment("game", seat, last["salts"][seat], fleet)

    fired = [set(), set()]
    for number, event in enumerate((event for event in log if event["type"] == "shot_fired"), 1):
        shot, seat = event["shot"], event["shot"]["seat"]
        assert shot["number"] == number
        assert shot["square"] not in fired[seat]
        fired[seat].add(shot["square"])
        enemy = last["fleets"][1 - seat]
        hit = next((ship for ship in enemy if shot["square"] in ship["squares"]), None)
        sunk = hit if hit and fired[seat] >= set(hit["squares"]) else None
        assert (shot["result"], shot["ship"]) == ("sunk" if sunk else "hit" if hit else "miss", sunk)
        if all(fired[seat] >= set(ship["squares"]) for ship in enemy):
            assert (event["turn"], last["result"]) == (None, {"winner": seat, "reason": "sunk"})
        else:
            again = hit and setup.options.after_hit == "fire_again"
            assert event["turn"] == {"seat": seat if again else 1 - seat, "number": number + 1, "shots": 1}


@seeded
@games
def test_every_state_survives_storage_and_is_due_until_it_ends(setup, rng):
    stored_setup = load_setup(orjson.dumps(dump_setup(setup)).decode())
    for state, _ in random_game(setup, rng):
        assert load_state("game", stored_setup, orjson.dumps(dump_state(state)).decode()) == state
        assert (next_expiry(state) is None) == state.over
