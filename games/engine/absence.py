"""A player whose connection drops has a fixed time to come back."""

from datetime import datetime

from core.shapes import stamp
from games.engine.events import PlayerAway, PlayerBack
from games.engine.state import Seat, State, Status, Step
from games.engine.timers import after


def go_away(state: State, seat: Seat, now: datetime) -> Step:
    """At a table that is still waiting, or in a pause, this is only noted: the time starts when play does."""
    timers = state.setup.timers
    if state.over or timers is None or state.slow or state.side(seat).away_until:
        return Step(state)
    if state.status is Status.WAITING or state.pause:
        return Step(state.changing(seat, away_since=now))
    until = after(now, timers.away)
    state = state.changing(seat, away_since=now, away_until=until)
    return Step(state, (PlayerAway(type="player_away", at=stamp(now), seat=seat, away_until=stamp(until)),))


def come_back(state: State, seat: Seat, now: datetime) -> Step:
    side = state.side(seat)
    if side.away_since is None:
        return Step(state)
    back = PlayerBack(type="player_back", at=stamp(now), seat=seat, away_until=None)
    return Step(state.changing(seat, away_since=None, away_until=None), (back,) if side.away_until else ())
