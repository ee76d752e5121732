"""The state alone tells whether anybody played. The log, which marks automatic moves, must agree."""

from random import Random

from core.board import each
from games.engine.absence import go_away
from games.engine.endings import nobody_played
from games.engine.expiry import expire
from games.engine.firing import fire
from games.engine.placing import declare_ready
from games.engine.rules import CLASSIC, TEN_SHIP
from games.engine.state import Status, Step
from games.engine.timers import next_expiry
from tests.support.board import BOARD
from tests.support.engine import NOON, placing


def aim(state, seat):
    return [next(each(BOARD.everywhere & ~state.side(1 - seat).struck))]


def neglected_game(rng):
    step, now = Step(placing(rng.choice([CLASSIC, TEN_SHIP]))), NOON
    while not (state := step.state).over:
        seat, chance = rng.randrange(2), rng.random()
        if chance < 0.2:
            step = step.then(go_away, seat, now)
        elif chance > 0.5:
            now = next_expiry(state)
            step = step.then(expire, now, now, rng, aim)
        elif state.status is Status.PLACING:
            step = step.then(declare_ready, seat, now, rng)
        else:
            step = step.then(fire, state.turn, *aim(state, state.turn), now)
    return step


def test_nobody_played_exactly_when_the_log_has_no_move_of_a_players_own():
    rng, seen = Random(1), set()
    for _ in range(400):
        state, events = neglected_game(rng)
        moved = any(event.get("shot", event).get("automatic") is False for event in events)
        assert nobody_played(state) == (not moved)
        seen.add((state.reason, moved))
    assert len(seen) == 4
