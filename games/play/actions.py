"""A player's moves."""

from collections.abc import Sequence
from typing import NamedTuple

from games.engine import endings, firing, placing
from games.engine.events import Shot
from games.engine.fleets import Placement, build_fleet
from games.engine.squares import NAMES, Square
from games.engine.state import Seat, Step
from games.play import log
from games.play.loading import LoadedGame, require_visible
from games.play.presence import welcome_back
from games.play.store import CHANCE, apply, locked


class Moved(NamedTuple):
    """`announced` is false for a new layout or plan, which is secret, and for a mere repeat."""

    game: LoadedGame
    announced: bool
    shot: Shot | None = None


def place_fleet(game_id: str, account_id: str, ships: Sequence[Placement], *, ready: bool) -> Moved:
    with locked(game_id) as game:
        game, seat = _seated(game, account_id)
        fleet = build_fleet(game.state.setup.rules, ships)
        if ready:
            return _make(game, placing.place_and_declare(game.state, seat, fleet, game.now, CHANCE))
        return _make(game, placing.place(game.state, seat, fleet, game.now))


def shuffle(game_id: str, account_id: str) -> Moved:
    with locked(game_id) as game:
        game, seat = _seated(game, account_id)
        return _make(game, placing.shuffle(game.state, seat, game.now, CHANCE))


def declare_ready(game_id: str, account_id: str) -> Moved:
    with locked(game_id) as game:
        game, seat = _seated(game, account_id)
        return _make(game, placing.declare_ready(game.state, seat, game.now, CHANCE))


def fire(game_id: str, account_id: str, square: Square, number: int | None = None) -> Moved:
    """A shot that comes after its deadline stands, so long as the sweep has not been first."""
    with locked(game_id) as game:
        game, seat = _seated(game, account_id)
        if number is not None and 0 < number < game.state.next_shot:
            earlier = log.shot(game_id, number)
            if (earlier["seat"], earlier["square"], earlier["automatic"]) == (seat, NAMES[square], False):
                return Moved(game, announced=False, shot=earlier)
        step = firing.fire(game.state, seat, square, game.now, number=number)
        return Moved(apply(game, step), announced=True, shot=step.events[0]["shot"])


def plan(game_id: str, account_id: str, squares: Sequence[Square]) -> Moved:
    with locked(game_id) as game:
        game, seat = _seated(game, account_id)
        return _make(game, firing.plan(game.state, seat, squares, game.now))


def leave(game_id: str, account_id: str) -> Moved:
    with locked(game_id) as game:
        game, seat = _seated(game, account_id)
        return _make(game, endings.leave(game.state, seat, game.now))


def _make(game: LoadedGame, step: Step) -> Moved:
    return Moved(apply(game, step), announced=bool(step.events))


def _seated(game: LoadedGame, account_id: str) -> tuple[LoadedGame, Seat]:
    seat = require_visible(game, account_id).require_seat(account_id)
    return welcome_back(game, account_id), seat
