"""Fleets: reading one as the API would, checking it against its ruleset, and drawing one at random."""

import reprlib
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import chain, combinations
from random import Random

from seabattle_client._board import Board, Position, position
from seabattle_client._models import Placement, Ship
from seabattle_client._offline.layouts import random_layout
from seabattle_client._rulesets import Ruleset, ShipClass, fold

Fleet = tuple[Ship, ...]

EXAMPLE = '[{"name": "carrier", "start": "A1", "direction": "across"}, ...]'

_DIRECTIONS = {
    **dict.fromkeys(("across", "a", "h", "horizontal", "horizontally", "right", "east"), "across"),
    **dict.fromkeys(("down", "d", "v", "vertical", "vertically", "south"), "down"),
}
_OTHER_NAMES = {"aircraftcarrier": "carrier", "sub": "submarine"}
# `length` and `squares` are passed over, so that a ship can be given back as it came.
_FIELDS = ("name", "start", "direction", "length", "squares")


def read_fleet(ships: object, rules: Ruleset) -> Fleet:
    """A legal fleet, from placements or their JSON. Otherwise a ValueError that says what is wrong."""
    if isinstance(ships, Mapping) and "ships" in ships:
        if unknown := ships.keys() - {"ships", "ready"}:
            raise ValueError(f"A fleet has no field {reprlib.repr(min(unknown))}.")
        ships = ships["ships"]
    if isinstance(ships, str | Mapping) or not isinstance(ships, Iterable):
        raise ValueError(f"A fleet is a list of ships, such as {EXAMPLE}, and not {reprlib.repr(ships)}.")
    fleet = read_ships(ships, rules)
    if len(fleet) < sum(kind.count for kind in rules.ships):
        names = Counter(ship.name for ship in fleet)
        missing = [f"{n} {kind.name}" for kind in rules.ships if (n := kind.count - names[kind.name])]
        raise ValueError(f"{_makeup(rules)} Missing: {', '.join(missing)}.")
    return fleet


def read_ships(ships: Iterable[object], rules: Ruleset) -> Fleet:
    """Some of a fleet, or all of it."""
    fleet = tuple(_read_ship(ship, rules) for ship in ships)
    for kind in rules.ships:
        if (extra := sum(ship.name == kind.name for ship in fleet) - kind.count) > 0:
            raise ValueError(f"{_makeup(rules)} Extra: {extra} {kind.name}.")
    for one, other in combinations(fleet, 2):
        this, that = (f"{ship.name} at {ship.start}" for ship in (other, one))
        first, second = position_of(rules.board, one), position_of(rules.board, other)
        if first.body & second.body:
            raise ValueError(f"The {this} overlaps the {that}.")
        if not rules.touching and first.reach & second.body:
            raise ValueError(f"The {this} touches the {that}: leave a square between ships.")
    return fleet


def kind_called(typed: object, rules: Ruleset) -> ShipClass:
    """The rules' own spelling comes first: they may have a `sub` as well as a `submarine`."""
    letters = _letters(typed)
    exact = (kind for kind in rules.ships if kind.name == fold(str(typed)))
    spellings = (letters, _OTHER_NAMES.get(letters))
    near = (kind for spelling in spellings for kind in rules.ships if _letters(kind.name) == spelling)
    if kind := next(chain(exact, near), None):
        return kind
    raise ValueError(f"There is no ship called {reprlib.repr(typed)}. {_makeup(rules)}")


def position_of(board: Board, ship: Ship) -> Position:
    found = position(board, ship.start, ship.direction, ship.length)
    assert found is not None
    return found


def random_fleet(rules: Ruleset, rng: Random) -> Fleet:
    """A ValueError says why the rules allow none."""
    return tuple(_ship(kind, way) for kind, way in zip(rules.fleet, random_layout(rules, rng), strict=True))


def _read_ship(given: object, rules: Ruleset) -> Ship:
    if isinstance(given, Placement):
        given = {"name": given.name, "start": given.start, "direction": given.direction}
    if not isinstance(given, Mapping):
        raise ValueError(f"{reprlib.repr(given)} is not a ship. Give its name, start and direction.")
    fields = {_letters(field): value for field, value in given.items()}
    if unknown := fields.keys() - set(_FIELDS):
        raise ValueError(f"A ship has no field {reprlib.repr(min(unknown))}. Give name, start and direction.")
    if missing := {"name", "start"} - fields.keys():
        raise ValueError(f"The ship {reprlib.repr(given)} has no {min(missing)}.")

    kind = kind_called(fields["name"], rules)
    start, typed = rules.board.read_square(fields["start"]), fields.get("direction")
    direction = "across" if typed is None and kind.length == 1 else _DIRECTIONS.get(_letters(typed))
    if direction is None:
        raise ValueError(f"The {kind.name} at {start} needs a direction: across or down.")
    if (way := position(rules.board, start, direction, kind.length)) is None:
        raise ValueError(f"The {kind.name} at {start} runs off the board: it is {kind.length} squares long.")
    return _ship(kind, way)


def _ship(kind: ShipClass, way: Position) -> Ship:
    return Ship(kind.name, way.squares[0], way.direction, length=kind.length, squares=way.squares)


def _makeup(rules: Ruleset) -> str:
    return f"A {rules.name} fleet is {', '.join(f'{kind.count} {kind.name}' for kind in rules.ships)}."


def _letters(word: object) -> str:
    return fold(str(word)).replace("_", "")
