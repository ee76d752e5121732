"""A player's moves."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from core.api.callers import Bearer
from core.board import Square
from games.engine import endings, firing, placing
from games.engine.events import Shot
from games.engine.fleets import Placement, build_fleet
from games.engine.state import Seat, Step
from games.play import log, store, versions
from games.play.loading import LoadedGame
from games.play.store import CHANCE


class Moved(NamedTuple):
    """`announced` is false for a new layout or plan, which is secret, and for a mere repeat."""

    game: LoadedGame
    announced: bool
    shots: Sequence[Shot] = ()


def place_fleet(game_id: str, bearer: Bearer, ships: Sequence[Placement], *, ready: bool) -> Moved:
    def move(game: LoadedGame, seat: Seat) -> Step:
        fleet = build_fleet(game.state.setup.rules, ships)
        if ready:
            return placing.place_and_declare(game.state, seat, fleet, game.now, CHANCE)
        return placing.place(game.state, seat, fleet, game.now)

    return _make(game_id, bearer, move)


def shuffle(game_id: str, bearer: Bearer) -> Moved:
    return _make(game_id, bearer, lambda game, seat: placing.shuffle(game.state, seat, game.now, CHANCE))


def declare_ready(game_id: str, bearer: Bearer) -> Moved:
    return _make(
        game_id, bearer, lambda game, seat: placing.declare_ready(game.state, seat, game.now, CHANCE)
    )


def fire(game_id: str, bearer: Bearer, name: str, number: int | None = None) -> Moved:
    def shoot(game: LoadedGame, seat: Seat, squares: list[Square]) -> Step:
        return firing.fire(game.state, seat, squares[0], game.now, number=number)

    return _fire(game_id, bearer, [name], number, shoot)


def fire_salvo(game_id: str, bearer: Bearer, names: Sequence[str], number: int | None = None) -> Moved:
    def shoot(game: LoadedGame, seat: Seat, squares: list[Square]) -> Step:
        return firing.fire_salvo(game.state, seat, squares, game.now, number=number)

    return _fire(game_id, bearer, names, number, shoot)


def _fire(
    game_id: str,
    bearer: Bearer,
    names: Sequence[str],
    number: int | None,
    shoot: Callable[[LoadedGame, Seat, list[Square]], Step],
) -> Moved:
    """A shot that comes after its deadline stands, so long as the sweep has not been first."""
    repeated: list[Shot] = []

    def move(game: LoadedGame, seat: Seat) -> Step:
        squares = [*map(game.state.board.square, names)]
        if not repeated and number is not None and 0 < number < game.state.next_shot:
            earlier = _called_from(game, number)
            if {(shot["seat"], shot["square"], shot["automatic"]) for shot in earlier} == {
                (seat, name, False) for name in names
            }:
                repeated.extend(earlier)
        return Step(game.state) if repeated else shoot(game, seat, squares)

    game, step = _change(game_id, bearer, move)
    shots = repeated or [event["shot"] for event in step.events[: len(names)]]
    return Moved(game, announced=not repeated, shots=shots)


def _called_from(game: LoadedGame, number: int) -> list[Shot]:
    """The salvo or single shot that starts with this number, if any does.

    The log may be shorter than a remembered game says, if Postgres was taken back in time.
    """
    calls = log.as_called(game.state.setup.rules, log.shots(game.id))
    return next((shots for shots in calls if shots[0]["number"] == number), [])


def plan(game_id: str, bearer: Bearer, names: Sequence[str]) -> Moved:
    def move(game: LoadedGame, seat: Seat) -> Step:
        return firing.plan(game.state, seat, [*map(game.state.board.square, names)], game.now)

    return _make(game_id, bearer, move)


def leave(game_id: str, bearer: Bearer) -> Moved:
    return _make(game_id, bearer, lambda game, seat: endings.leave(game.state, seat, game.now))


def _make(game_id: str, bearer: Bearer, move: store.Move) -> Moved:
    game, step = _change(game_id, bearer, move)
    return Moved(game, announced=bool(step.events))


def _change(game_id: str, bearer: Bearer, move: store.Move) -> store.Made:
    """A player's first move also gives their seat its token's version."""
    first = False

    def noting(game: LoadedGame, seat: Seat) -> Step:
        nonlocal first
        first = not (game.state.full and game.state.has_moved(seat))
        return move(game, seat)

    made = store.change(game_id, bearer, noting)
    if first and made.step.events:
        versions.label_seat(game_id, bearer.unchecked.token_id)
    return made
