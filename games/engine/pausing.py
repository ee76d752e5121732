"""Stopping a game's timers, and starting them again with at least the time that they had."""

from dataclasses import replace
from datetime import datetime

from core.shapes import stamp
from games.engine.events import Paused, Resumed, pause_of
from games.engine.state import SEATS, Pause, Pauser, Refused, State, Status, Step, require_live
from games.engine.timers import after, start_timer


def pause(state: State, by: Pauser, note: str, now: datetime) -> Step:
    """Staff and an organiser may both hold a game. Pausing again changes only that one's note."""
    require_live(state)
    if state.status is Status.WAITING:
        raise Refused("wrong_phase", "Only a game that has both its players can be paused.")
    if state.pause is None:
        away_until = (state.side(0).away_until, state.side(1).away_until)
        state = replace(
            state, pause=Pause((), now, state.deadline, away_until), deadline=None, closes_at=None
        )
        for seat in SEATS:
            state = state.changing(seat, away_until=None)
    assert state.pause is not None
    if (by, note) in state.pause.notes:
        return Step(state)
    others = tuple(each for each in state.pause.notes if each[0] is not by)
    return _held(state, state.pause._replace(notes=(*others, (by, note))), now)


def resume(state: State, by: Pauser, now: datetime) -> Step:
    """The game goes on once nobody holds it. For one who does not hold it, this changes nothing."""
    held = state.pause
    if held is None or by not in dict(held.notes):
        return Step(state)
    if others := tuple(each for each in held.notes if each[0] is not by):
        return _held(state, held._replace(notes=others), now)

    # Whole timers let the players find their places again. A slow game would gain days by that.
    state, stood_for = start_timer(replace(state, pause=None), now), now - held.since
    if state.deadline and held.deadline:
        had = max(held.deadline, held.since) + stood_for
        state = replace(state, deadline=had if state.slow else max(had, state.deadline))
    for seat, until in zip(SEATS, held.away_until, strict=True):
        if state.side(seat).away_since and state.setup.timers:
            whole = after(now, state.setup.timers.away)
            state = state.changing(seat, away_until=max(whole, until + stood_for) if until else whole)
    away_until = [stamp(state.side(seat).away_until) for seat in SEATS]
    told = Resumed(type="resumed", at=stamp(now), deadline=stamp(state.deadline), away_until=away_until)
    return Step(state, (told,))


def _held(state: State, held: Pause, now: datetime) -> Step:
    told = Paused(type="paused", at=stamp(now), pause=pause_of(held), deadline=None)
    return Step(replace(state, pause=held), (told,))
