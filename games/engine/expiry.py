"""What happens when time runs out."""

from collections.abc import Callable, Sequence
from datetime import datetime
from random import Random

from core.board import Square
from core.shapes import stamp
from games.engine.endings import end
from games.engine.events import TimedOut
from games.engine.firing import fire_each
from games.engine.placing import declare_ready, shuffle
from games.engine.state import SEATS, Reason, Seat, State, Step
from games.engine.timers import next_expiry

TIMEOUTS_TO_FORFEIT = 2

Aim = Callable[[State, Seat], Sequence[Square]]


def expire(state: State, passed: datetime, now: datetime, rng: Random, aim: Aim) -> Step:
    """Carry out the earliest timer, if it is no later than `passed`. `aim` chooses the rest of a turn."""
    due = next_expiry(state)
    if due is None or due > passed:
        return Step(state)
    if due == state.closes_at:
        return end(state, None, Reason.EXPIRED, now)
    if absent := [seat for seat in SEATS if state.side(seat).away_until == due]:
        longest = min(absent, key=lambda seat: state.side(seat).away_since or now)
        return end(state, 1 - longest, Reason.DISCONNECTED, now)
    if state.turn is None:
        return _place_for_the_late(state, now, rng)
    seat = state.turn
    step = _time_out(state, seat, now)
    if step.state.side(seat).timeouts >= TIMEOUTS_TO_FORFEIT:
        return step.then(end, 1 - seat, Reason.TIMEOUT, now)
    return step.then(fire_each, seat, aim(state, seat), now, automatic=True)


def _place_for_the_late(state: State, now: datetime, rng: Random) -> Step:
    step = Step(state)
    for seat in SEATS:
        if not state.side(seat).ready:
            step = step.then(_time_out, seat, now).then(shuffle, seat, now, rng)
            step = step.then(declare_ready, seat, now, rng, automatic=True)
    return step


def _time_out(state: State, seat: Seat, now: datetime) -> Step:
    timeouts = state.side(seat).timeouts + 1
    timed_out = TimedOut(type="timed_out", at=stamp(now), seat=seat, timeouts=timeouts)
    return Step(state.changing(seat, timeouts=timeouts), (timed_out,))
