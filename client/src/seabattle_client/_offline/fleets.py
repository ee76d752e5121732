"""Fleets: reading one as the API would, checking it against its ruleset, and drawing one at random."""

import re
import reprlib
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import combinations
from math import sqrt
from random import Random
from unicodedata import normalize

from seabattle_client._board import Board, Position, position, positions
from seabattle_client._models import Placement, Ship
from seabattle_client._rulesets import RULESETS, Ruleset, ShipClass

Fleet = tuple[Ship, ...]

EXAMPLE = '[{"name": "carrier", "start": "A1", "direction": "across"}, ...]'
# How often `random_fleet` tries before it decides that the board is too small for the ships.
MOST_ATTEMPTS = 1_000_000

_DIRECTIONS = {
    **dict.fromkeys(("across", "a", "h", "horizontal", "horizontally", "right", "east"), "across"),
    **dict.fromkeys(("down", "d", "v", "vertical", "vertically", "south"), "down"),
}
_OTHER_NAMES = {"aircraftcarrier": "carrier", "sub": "submarine"}
# `length` and `squares` are passed over, so that a ship can be given back as it came.
_FIELDS = ("name", "start", "direction", "length", "squares")


def ruleset_name(typed: str) -> str:
    """One that is not known here is left as it is, since a server may know it."""
    return next((name for name in RULESETS if _letters(name) == _letters(typed)), typed.strip())


def rules_of(ruleset: str | Ruleset) -> Ruleset:
    if isinstance(ruleset, Ruleset):
        return ruleset
    if rules := RULESETS.get(ruleset_name(ruleset)):
        return rules
    raise ValueError(f"There is no ruleset {ruleset!r}. Use {' or '.join(RULESETS)}.")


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


def position_of(board: Board, ship: Ship) -> Position:
    found = position(board, ship.start, ship.direction, ship.length)
    assert found is not None
    return found


def random_fleet(rules: Ruleset, rng: Random) -> Fleet:
    """Every legal fleet is equally likely, so a clash discards all of one, and not only its last ship."""
    draws = _draws(rules)
    for _ in range(MOST_ATTEMPTS):
        taken, chosen = 0, []
        for kind, ways, lots in draws:
            lot = int(rng.random() * lots)
            if lots < len(ways):
                ways = tuple(way for way in ways if not way.body & taken)
            if lot >= len(ways) or ways[lot].body & taken:
                break
            taken |= ways[lot].body if rules.touching else ways[lot].reach
            chosen.append((kind, ways[lot]))
        else:
            return tuple(_ship(kind, way) for kind, way in chosen)
    raise ValueError(f"A {rules.name} fleet could not be fitted on its board. Give it more room.")


@cache
def _draws(rules: Ruleset) -> list[tuple[ShipClass, tuple[Position, ...], int]]:
    """For each ship, its positions and the number of lots that one is drawn from.

    Most ships have one lot for each position. A one-square ship that may touch no other would then seldom
    land on a free square, so it draws among the free squares alone. To keep every fleet equally likely, its
    number of lots must not depend on the ships before it: the free squares are padded with losing lots, up
    to the most that can ever be free.

    To find that most, give each ship half a square of margin all round. Ships then do not overlap, on a board
    one column and one row larger. n free squares with their margins take at least (sqrt(n) + 1) squared of
    the `room` that is left.
    """
    draws, room = [], (rules.board.columns + 1) * (rules.board.rows + 1)
    for kind in rules.ships:
        ways = positions(rules.board, kind.length)
        for _ in range(kind.count):
            among_free = kind.length == 1 and not rules.touching
            draws.append((kind, ways, int((sqrt(room) - 1) ** 2) if among_free else len(ways)))
            room = max(room - 2 * (kind.length + 1), 0)
    return draws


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

    name = _letters(fields["name"])
    kind = next((kind for kind in rules.ships if _letters(kind.name) == _OTHER_NAMES.get(name, name)), None)
    if kind is None:
        raise ValueError(f"There is no ship called {reprlib.repr(fields['name'])}. {_makeup(rules)}")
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
    return re.sub(r"[\s_-]", "", normalize("NFKC", str(word)).lower())
