"""Reading fleets from a file: one a line, each a JSON list of ships as the API takes or gives them."""

import json
import re
from typing import Any

from accounts.words import fold
from games.arena.solitaire import Layout
from games.engine.fleets import IllegalFleet, NoDirection, Placement, build_fleet
from games.engine.rules import RULESETS, Rules
from games.engine.ships import DIRECTION_SYNONYMS, Direction
from games.engine.squares import NotASquare, parse_square

EXAMPLE = '{"name": "carrier", "start": "A1", "direction": "across"}'

_FIELDS = ("name", "start", "direction")
# The API adds these to the ships that it returns.
_IGNORED_FIELDS = ("length", "squares")
_SHIP_NAMES = sorted({kind.name for ruleset in RULESETS.values() for kind in ruleset.rules.ships})
_DIRECTIONS = {**{direction.value: direction for direction in Direction}, **DIRECTION_SYNONYMS}
# Not str.splitlines(), which also splits at characters that an editor does not count as ending a line.
_LINE_END = re.compile(r"\r\n|\r|\n")


class BadFleets(ValueError):
    """The message says where, and what is wrong."""


def read_fleets(content: bytes, rules: Rules) -> list[Layout]:
    """Blank lines and lines that start with `#` or `//` are passed over."""
    layouts = []
    for number, line in enumerate(_LINE_END.split(_decode(content)), start=1):
        # Joining files leaves byte-order marks on later lines, and Windows' `copy` a closing Ctrl-Z.
        text = line.strip("\ufeff\x1a").strip()
        if text and not text.startswith(("#", "//")):
            try:
                layouts.append(_layout(_ships(text), rules))
            except BadFleets as error:
                raise BadFleets(f"line {number}: {error}") from None
    if not layouts:
        raise BadFleets(f"there is no fleet in it. Write one a line, as a list of ships such as {EXAMPLE}.")
    return layouts


def _decode(content: bytes) -> str:
    """UTF-8, or the UTF-16 and UTF-32 that Windows tools write. Only a comment needs more than ASCII."""
    return content.decode(json.detect_encoding(content), errors="replace")


def _ships(text: str) -> list[Any]:
    try:
        ships = json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise BadFleets(
            f"this is not JSON ({error.msg}, column {error.colno}). Give each fleet one line of its own."
        ) from None
    except BadFleets:
        raise
    except (RecursionError, ValueError):
        raise BadFleets("this JSON is nested too deeply, or has a number too long, to be a fleet.") from None
    # The body of a request to place a fleet.
    if isinstance(ships, dict) and ships.keys() <= {"ships", "ready"}:
        ships = ships.get("ships")
    if not isinstance(ships, list):
        raise BadFleets(f"a fleet is a list of ships, such as [{EXAMPLE}, ...].")
    return ships


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if key in fields:
            raise BadFleets(f"the field {key!r} is given twice.")
        fields[key] = value
    return fields


def _layout(ships: list[Any], rules: Rules) -> Layout:
    placements = [_placement(ship, f"ship {number}") for number, ship in enumerate(ships, start=1)]
    try:
        fleet = build_fleet(rules, placements)
    except NoDirection as error:
        raise BadFleets(f"ship {error.ship + 1}: {error}") from None
    except IllegalFleet as error:
        raise BadFleets(f"{error}{_other_ruleset(placements, rules)}") from None
    # Longest first, so that the order of a line's ships changes nothing.
    return tuple(sorted((ship.squares for ship in fleet), key=lambda ship: (-ship.bit_count(), ship)))


def _other_ruleset(placements: list[Placement], rules: Rules) -> str:
    names = {placement.name for placement in placements}
    for name, other in RULESETS.items():
        if other.rules != rules and names == {kind.name for kind in other.rules.ships}:
            return f" For these ships, use --ruleset {name}."
    return ""


def _placement(ship: Any, label: str) -> Placement:
    if not isinstance(ship, dict):
        raise BadFleets(f"{label} is not an object such as {EXAMPLE}.")
    for key in ship:
        if key not in _FIELDS + _IGNORED_FIELDS:
            raise BadFleets(f"{label} has an unknown field {key!r}. Its fields are {', '.join(_FIELDS)}.")
    name, start = _text(ship, "name", label), _text(ship, "start", label)
    if fold(name) not in _SHIP_NAMES:
        raise BadFleets(f"{label} is named {name!r}. The ships are: {', '.join(_SHIP_NAMES)}.")
    try:
        square = parse_square(start)
    except NotASquare:
        raise BadFleets(f"{label} starts at {start!r}, which is not a square from A1 to J10.") from None
    if ship.get("direction") is None:
        return Placement(fold(name), square)
    direction = _text(ship, "direction", label)
    if fold(direction) not in _DIRECTIONS:
        raise BadFleets(f"{label} has the direction {direction!r}: use across or down.")
    return Placement(fold(name), square, _DIRECTIONS[fold(direction)])


def _text(ship: dict[str, Any], key: str, label: str) -> str:
    value = ship.get(key)
    if not isinstance(value, str):
        raise BadFleets(f"{label} needs its {key!r} as text, as in {EXAMPLE}.")
    return value
