"""Telling the players of a slow game that it waits for them."""

from datetime import datetime
from typing import Annotated, Literal

from accounts.notifications import ACCOUNT_EVENTS, notify
from core.shapes import Stamped, Timestamp, stamp
from games.engine.state import State, Status
from games.engine.timers import warning_time
from games.play.loading import LoadedGame


@ACCOUNT_EVENTS
class YourTurn(Stamped):
    """A slow game waits for you to declare ready or to fire. No plan of yours will do it."""

    type: Literal["your_turn"]
    game: Annotated[str, "The game's id."]
    status: Status
    deadline: Timestamp


@ACCOUNT_EVENTS
class DeadlineNear(Stamped):
    """A slow game still waits for you, and a sixth of the time is left, or less after an outage."""

    type: Literal["deadline_near"]
    game: Annotated[str, "The game's id."]
    deadline: Timestamp


def tell_of_turn(before: State, game: LoadedGame) -> None:
    """Also to a player who has just moved, if a plan or a hit has brought the turn straight back."""
    state = game.state
    if not (state.slow and state.deadline):
        return
    fired = state.next_shot - before.next_shot
    # A turn of several shots is told of once.
    if state.status != before.status or before.pause or (fired and fired >= before.shots_left):
        at, deadline = stamp(game.now), stamp(state.deadline)
        turn = YourTurn(type="your_turn", at=at, game=game.id, status=state.status, deadline=deadline)
        notify(_awaited(game), turn)


def warn_if_due(game: LoadedGame, passed: datetime) -> None:
    """The caller then moves `due_at` past the warning, which is what keeps it from coming twice."""
    warning = warning_time(game.state)
    if warning and game.due_at and game.due_at <= warning <= passed:
        _warn(game)


def warn_after_outage(before: LoadedGame, game: LoadedGame) -> None:
    """A deadline that has moved, and is still near, is told anew. Otherwise the warning is yet to come."""
    warning = warning_time(game.state)
    if game.state.deadline != before.state.deadline and warning and warning <= game.now:
        _warn(game)


def _warn(game: LoadedGame) -> None:
    assert game.state.deadline is not None
    at, deadline = stamp(game.now), stamp(game.state.deadline)
    notify(_awaited(game), DeadlineNear(type="deadline_near", at=at, game=game.id, deadline=deadline))


def _awaited(game: LoadedGame) -> list[str]:
    people = enumerate(game.people)
    return [person.id for seat, person in people if person and not person.house and game.state.awaits(seat)]
