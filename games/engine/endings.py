"""Every way out of a game goes through `end`."""

from dataclasses import replace
from datetime import datetime

from core.shapes import stamp
from games.engine.events import Decided
from games.engine.state import SEATS, Reason, Seat, State, Status, Step, require_live

ON_THE_CLOCK = (Reason.TIMEOUT, Reason.DISCONNECTED)


def end(state: State, winner: Seat | None, reason: Reason, now: datetime) -> Step:
    """Finish the game, or abort it if there is no winner, and show both fleets."""
    require_live(state)
    state = ended(state, winner, reason)
    last = Decided(
        type="game_ended",
        at=stamp(now),
        status=state.status,
        result={"winner": winner, "reason": reason},
        turn=None,
        deadline=None,
        fleets=[[ship.plain for ship in side.fleet] if side and side.fleet else None for side in state.sides],
        salts=[side.salt if side else None for side in state.sides],
    )
    return Step(state, (last,))


def ended(state: State, winner: Seat | None, reason: Reason) -> State:
    for seat in SEATS:
        if state.sides[seat]:
            state = state.changing(seat, away_since=None, away_until=None, plan=())
    status = Status.ABORTED if winner is None else Status.FINISHED
    return replace(
        state,
        status=status,
        winner=winner,
        reason=reason,
        turn=None,
        shots_left=0,
        deadline=None,
        closes_at=None,
        pause=None,
    )


def leave(state: State, seat: Seat, now: datetime) -> Step:
    """Forfeit, or close a table that has not filled. Leaving an ended game changes nothing."""
    if state.over:
        return Step(state)
    if state.status is Status.WAITING:
        return end(state, None, Reason.CANCELLED, now)
    return end(state, 1 - seat, Reason.LEFT, now)


def nobody_played(state: State) -> bool:
    """Whether the game ran out on the clock, with neither player having moved."""
    return state.reason in ON_THE_CLOCK and not any(map(state.has_moved, SEATS))


def stayed_away(state: State, seat: Seat) -> bool:
    """Whether the game ran out on the clock, and the player let their own time go by without one move."""
    had_time = state.winner != seat or state.side(seat).timeouts > 0
    return state.reason in ON_THE_CLOCK and had_time and not state.has_moved(seat)
