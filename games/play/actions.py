"""A player's moves."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from games.engine import endings, firing, placing
from games.engine.fleets import Placement, build_fleet
from games.engine.squares import NAMES, Square
from games.engine.state import Seat, Step
from games.play import log
from games.play.chance import CHANCE
from games.play.loading import Table, require_visible
from games.play.presence import welcome_back
from games.play.store import apply, locked


class Moved(NamedTuple):
    """`told` is false for a new layout, which is secret, and for a repeat, which changes nothing."""

    table: Table
    told: bool
    shot: dict[str, Any] | None = None


def place_fleet(game_id: str, account_id: str, ships: Sequence[Placement], *, ready: bool) -> Moved:
    with locked(game_id) as table:
        table, seat = _seated(table, account_id)
        fleet = build_fleet(table.state.setup.rules, ships)
        if ready:
            return _make(table, placing.place_and_declare(table.state, seat, fleet, table.now, CHANCE))
        return _make(table, placing.place(table.state, seat, fleet, table.now))


def shuffle(game_id: str, account_id: str) -> Moved:
    with locked(game_id) as table:
        table, seat = _seated(table, account_id)
        return _make(table, placing.shuffle(table.state, seat, table.now, CHANCE))


def declare_ready(game_id: str, account_id: str) -> Moved:
    with locked(game_id) as table:
        table, seat = _seated(table, account_id)
        return _make(table, placing.declare_ready(table.state, seat, table.now, CHANCE))


def fire(game_id: str, account_id: str, square: Square, number: int | None = None) -> Moved:
    """A shot that comes after its deadline stands, so long as the sweep has not been first."""
    with locked(game_id) as table:
        table, seat = _seated(table, account_id)
        if number is not None and 0 < number < table.state.next_shot:
            earlier = log.shot(game_id, number)
            if (earlier["seat"], earlier["square"], earlier["automatic"]) == (seat, NAMES[square], False):
                return Moved(table, told=False, shot=earlier)
        step = firing.fire(table.state, seat, square, table.now, number=number)
        return Moved(apply(table, step), told=True, shot=step.events[0]["shot"])


def leave(game_id: str, account_id: str) -> Moved:
    with locked(game_id) as table:
        table, seat = _seated(table, account_id)
        return _make(table, endings.leave(table.state, seat, table.now))


def _make(table: Table, step: Step) -> Moved:
    return Moved(apply(table, step), told=bool(step.events))


def _seated(table: Table, account_id: str) -> tuple[Table, Seat]:
    seat = require_visible(table, account_id).require_seat(account_id)
    return welcome_back(table, account_id), seat
