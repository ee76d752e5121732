"""Shots: a player's, a planned one, the computer's, or one taken when time ran out."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from core.board import Square
from core.shapes import stamp
from games.engine.endings import end
from games.engine.events import Shot, ShotFired, turn_of
from games.engine.rules import AFLOAT, AfterHit
from games.engine.state import Reason, Refused, Seat, State, Status, Step, require_playable
from games.engine.timers import keep_open, start_timer

MAX_PLAN = 20


class WrongCount(Refused):
    """A salvo has more or fewer squares than the turn has shots."""

    def __init__(self, wanted: int, given: int) -> None:
        squares = "1 square" if wanted == 1 else f"{wanted} squares"
        super().__init__(
            "wrong_count", f"This turn's salvo is {squares}, not {given}. `turn.shots` has the number."
        )


def fire(state: State, seat: Seat, square: Square, now: datetime, *, number: int | None = None) -> Step:
    """`number`, if given, is the shot that the player means this to be."""
    _require_turn(state, seat, number)
    if shots_at_once(state) > 1:
        detail = f"This turn's {state.shots_left} squares are called together. Fire them as one salvo."
        raise Refused("salvo_required", detail)
    return fire_each(state, seat, [square], now)


def fire_salvo(
    state: State, seat: Seat, squares: Sequence[Square], now: datetime, *, number: int | None = None
) -> Step:
    """All the turn's shots, at these different squares. `number` is that of the first."""
    if not state.setup.rules.together:
        raise Refused("not_salvo", "This game's shots are answered one by one. Fire each by itself.")
    _require_turn(state, seat, number)
    if len(squares) != state.shots_left:
        raise WrongCount(state.shots_left, len(squares))
    return fire_each(state, seat, squares, now)


def shots_at_once(state: State) -> int:
    """How many squares the player to fire must name before any is answered."""
    return state.shots_left if state.setup.rules.together else 1


def fire_each(
    state: State, seat: Seat, squares: Sequence[Square], now: datetime, *, automatic: bool = False
) -> Step:
    """For the player whose turn it is, and no more shots than it has left. Any plan follows."""
    step = Step(state)
    for square in squares:
        step = step.then(_shoot, seat, square, now, automatic=automatic)
        if step.state.turn is None:
            return step.then(end, seat, Reason.SUNK, now)
    return step.then(_follow_plan, now)


def _shoot(state: State, seat: Seat, square: Square, now: datetime, *, automatic: bool) -> Step:
    _require_unfired(state, seat, square)
    rules, number, enemy = state.setup.rules, state.next_shot, 1 - seat
    state = state.changing(enemy, struck=state.side(enemy).struck | 1 << square)
    if state.side(seat).timeouts and not automatic:
        state = state.changing(seat, timeouts=0)

    target = state.side(enemy)
    hit = next((ship for ship in target.fleet if ship.squares >> square & 1), None)
    sunk = hit if hit and not hit.squares & ~target.struck else None
    if hit and state.side(seat).plan:
        state = state.changing(seat, plan=())
    # Every square of a salvo has been called, so it is fired to its end even if the last ship sinks first.
    if not target.occupied & ~target.struck and shots_at_once(state) == 1:
        state = replace(state, turn=None, deadline=None)
    elif state.shots_left > 1:
        state = keep_open(replace(state, shots_left=state.shots_left - 1), now)
    else:
        state = start_turn(state, next_to_fire(state, seat, hit=hit is not None), now)

    at, turn, deadline = stamp(now), turn_of(state), stamp(state.deadline)
    shot: Shot = {
        "number": number,
        "seat": seat,
        "square": state.board.names[square],
        "result": "sunk" if sunk else "hit" if hit else "miss",
        "automatic": automatic,
        "at": at,
        "ship": sunk.plain if sunk else None,
        "ship_name": hit.name if hit and rules.hits_name_ship else None,
    }
    return Step(state, (ShotFired(type="shot_fired", at=at, shot=shot, turn=turn, deadline=deadline),))


def start_turn(state: State, seat: Seat, now: datetime) -> State:
    """A turn has one timer, however many shots it has."""
    shots, own = state.setup.rules.shots, state.side(seat)
    allowed = len(own.fleet) - len(own.sunk) if shots == AFLOAT else shots
    unfired = state.board.area - state.side(1 - seat).struck.bit_count()
    return start_timer(replace(state, turn=seat, shots_left=min(allowed, unfired)), now)


def next_to_fire(state: State, shooter: Seat, *, hit: bool) -> Seat:
    """Whose turn follows one that does not end the game."""
    return shooter if hit and state.setup.options.after_hit is AfterHit.FIRE_AGAIN else 1 - shooter


def plan(state: State, seat: Seat, squares: Sequence[Square], now: datetime) -> Step:
    """Replace the player's plan with these different squares. Nobody is told, until one is fired at."""
    if not state.slow:
        raise Refused("not_slow", "Only a slow game takes a plan. Fire each shot of this one yourself.")
    _require_firing(state)
    for square in squares:
        _require_unfired(state, seat, square)
    if state.turn == seat and 0 < len(squares) < shots_at_once(state):
        raise WrongCount(state.shots_left, len(squares))
    return _follow_plan(state.changing(seat, plan=tuple(squares)), now)


def _follow_plan(state: State, now: datetime) -> Step:
    """A plan that is too short for the salvo is dropped, and its player is left to fire."""
    seat = state.turn
    if seat is None or not (squares := state.side(seat).plan):
        return Step(state)
    size = shots_at_once(state)
    state = state.changing(seat, plan=squares[size:])
    return fire_each(state, seat, squares[:size], now) if len(squares) >= size else Step(state)


def _require_turn(state: State, seat: Seat, number: int | None) -> None:
    _require_firing(state)
    if number is not None and number != state.next_shot:
        detail = f"The next shot is number {state.next_shot}, not {number}. Read the game again."
        raise Refused("stale_shot", detail)
    if state.turn != seat:
        raise Refused("not_your_turn", "It is your opponent's turn. Wait for their shot.")


def _require_firing(state: State) -> None:
    require_playable(state)
    if state.status is not Status.FIRING:
        raise Refused("wrong_phase", "Firing starts when both players have declared ready.")


def _require_unfired(state: State, seat: Seat, square: Square) -> None:
    if state.side(1 - seat).struck >> square & 1:
        name = state.board.names[square]
        raise Refused("already_fired", f"You have already fired at {name}. Choose another square.")
