"""A shot: a player's, a planned one, the computer's, or one taken when time ran out."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from core.board import Square
from core.shapes import stamp
from games.engine.endings import end
from games.engine.events import Shot, ShotFired, turn_of
from games.engine.rules import AfterHit
from games.engine.state import Reason, Refused, Seat, State, Status, Step, require_live
from games.engine.timers import start_timer

MAX_PLAN = 20


def fire(
    state: State,
    seat: Seat,
    square: Square,
    now: datetime,
    *,
    number: int | None = None,
    automatic: bool = False,
) -> Step:
    """`number`, if given, is the shot that the player means this to be."""
    _require_legal(state, seat, square, number)
    number = state.next_shot
    enemy = 1 - seat
    state = state.changing(enemy, struck=state.side(enemy).struck | 1 << square)
    if state.side(seat).timeouts and not automatic:
        state = state.changing(seat, timeouts=0)

    target = state.side(enemy)
    hit = next((ship for ship in target.fleet if ship.squares >> square & 1), None)
    sunk = hit if hit and not hit.squares & ~target.struck else None
    if hit and state.side(seat).plan:
        state = state.changing(seat, plan=())
    won = not target.occupied & ~target.struck
    if won:
        state = replace(state, turn=None, deadline=None)
    else:
        state = start_timer(replace(state, turn=next_to_fire(state, seat, hit=hit is not None)), now)

    at, turn, deadline = stamp(now), turn_of(state), stamp(state.deadline)
    shot: Shot = {
        "number": number,
        "seat": seat,
        "square": state.board.names[square],
        "result": "sunk" if sunk else "hit" if hit else "miss",
        "automatic": automatic,
        "at": at,
        "ship": sunk.plain if sunk else None,
    }
    step = Step(state, (ShotFired(type="shot_fired", at=at, shot=shot, turn=turn, deadline=deadline),))
    return step.then(end, seat, Reason.SUNK, now) if won else step.then(_follow_plan, now)


def next_to_fire(state: State, shooter: Seat, *, hit: bool) -> Seat:
    """Whose turn follows a shot that does not end the game."""
    return shooter if hit and state.setup.options.after_hit is AfterHit.FIRE_AGAIN else 1 - shooter


def plan(state: State, seat: Seat, squares: Sequence[Square], now: datetime) -> Step:
    """Replace the player's plan with these different squares. Nobody is told, until one is fired at."""
    if not state.slow:
        raise Refused("not_slow", "Only a slow game takes a plan. Fire each shot of this one yourself.")
    _require_firing(state)
    for square in squares:
        _require_unfired(state, seat, square)
    return _follow_plan(state.changing(seat, plan=tuple(squares)), now)


def _follow_plan(state: State, now: datetime) -> Step:
    seat = state.turn
    if seat is None or not (squares := state.side(seat).plan):
        return Step(state)
    return fire(state.changing(seat, plan=squares[1:]), seat, squares[0], now)


def _require_legal(state: State, seat: Seat, square: Square, number: int | None) -> None:
    _require_firing(state)
    if number is not None and number != state.next_shot:
        detail = f"The next shot is number {state.next_shot}, not {number}. Read the game again."
        raise Refused("stale_shot", detail)
    if state.turn != seat:
        raise Refused("not_your_turn", "It is your opponent's turn. Wait for their shot.")
    _require_unfired(state, seat, square)


def _require_firing(state: State) -> None:
    require_live(state)
    if state.status is not Status.FIRING:
        raise Refused("wrong_phase", "Firing starts when both players have declared ready.")


def _require_unfired(state: State, seat: Seat, square: Square) -> None:
    if state.side(1 - seat).struck >> square & 1:
        name = state.board.names[square]
        raise Refused("already_fired", f"You have already fired at {name}. Choose another square.")
