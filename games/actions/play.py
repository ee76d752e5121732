"""A player's moves."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from games.actions.chance import CHANCE
from games.actions.presence import welcome_back
from games.actions.store import apply, locked
from games.engine import endings, firing, placing
from games.engine.fleets import Placement, build_fleet
from games.engine.squares import NAMES, Square
from games.engine.state import Seat
from games.queries import logs
from games.queries.tables import Table, require_visible


class Fired(NamedTuple):
    table: Table
    shot: dict[str, Any]
    repeat: bool


def place_fleet(game_id: str, account_id: str, ships: Sequence[Placement], *, ready: bool) -> Table:
    with locked(game_id) as table:
        table, seat = _seated(table, account_id)
        fleet = build_fleet(table.state.setup.rules, ships)
        if ready:
            return apply(table, placing.place_and_declare(table.state, seat, fleet, table.now, CHANCE))
        return apply(table, placing.place(table.state, seat, fleet, table.now))


def shuffle(game_id: str, account_id: str) -> Table:
    with locked(game_id) as table:
        table, seat = _seated(table, account_id)
        return apply(table, placing.shuffle(table.state, seat, table.now, CHANCE))


def declare_ready(game_id: str, account_id: str) -> Table:
    with locked(game_id) as table:
        table, seat = _seated(table, account_id)
        return apply(table, placing.declare_ready(table.state, seat, table.now, CHANCE))


def fire(game_id: str, account_id: str, square: Square, number: int | None = None) -> Fired:
    """A shot that comes after its deadline stands, so long as the sweep has not been first."""
    with locked(game_id) as table:
        table, seat = _seated(table, account_id)
        if number is not None and 0 < number < table.state.next_shot:
            earlier = logs.shot(game_id, number)
            if (earlier["seat"], earlier["square"], earlier["automatic"]) == (seat, NAMES[square], False):
                return Fired(table, earlier, repeat=True)
        step = firing.fire(table.state, seat, square, table.now, number=number)
        return Fired(apply(table, step), step.events[0]["shot"], repeat=False)


def leave(game_id: str, account_id: str) -> Table:
    with locked(game_id) as table:
        table, seat = _seated(table, account_id)
        return apply(table, endings.leave(table.state, seat, table.now))


def _seated(table: Table, account_id: str) -> tuple[Table, Seat]:
    seat = require_visible(table, account_id).require_seat(account_id)
    return welcome_back(table, account_id), seat
