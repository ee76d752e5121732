"""Finding the fleets in a file of JSON. Their ships are read as the API reads them."""

import io
import json
import re
from typing import Any

from ai.opponent import Layout
from core.api.inputs import read
from core.board import OffBoard
from core.problems import Problem
from games.engine.fleets import IllegalFleet, NoDirection, build_fleet
from games.engine.rules import RULESETS, Rules
from games.play.api.fields import FleetInput, off_board, placements

EXAMPLE = '[{"name": "carrier", "start": "A1", "direction": "across"}, ...]'

_BETWEEN_FLEETS = re.compile(r"(?:\s+|(?:#|//).*)*+")


class BadFleets(ValueError):
    """The message says where, and what is wrong."""


def read_fleets(content: bytes, rules: Rules) -> list[Layout]:
    """Fleets follow one another, each on any number of lines, or are all in one list."""
    try:
        text = io.TextIOWrapper(io.BytesIO(content), json.detect_encoding(content)).read()
    except UnicodeDecodeError as error:
        raise BadFleets(f"this is not {error.encoding.upper()} text. Save it as UTF-8.") from None
    layouts, end = [], 0
    while (gap := _BETWEEN_FLEETS.match(text, end)) and (start := gap.end()) < len(text):
        which = ""
        try:
            value, end = _json_at(text, start)
            several = isinstance(value, list) and value and all(map(_is_fleet, value))
            for number, fleet in enumerate(value if several else [value], start=1):
                which = f", fleet {number}" if several else ""
                layouts.append(_layout(fleet, rules))
        except BadFleets as error:
            line = text.count("\n", 0, start) + 1
            # The message may quote the file, whose control characters must not reach a terminal.
            said = "".join(each if each.isprintable() else repr(each)[1:-1] for each in str(error))
            raise BadFleets(f"line {line}{which}: {said}") from None
    if not layouts:
        raise BadFleets(f"there is no fleet in it. Write each as a list of ships, such as {EXAMPLE}.")
    return layouts


def _json_at(text: str, start: int) -> tuple[Any, int]:
    try:
        return json.JSONDecoder(object_pairs_hook=_without_repeats).raw_decode(text, start)
    except json.JSONDecodeError as error:
        raise BadFleets(
            f"this is not JSON ({error.msg}: line {error.lineno}, column {error.colno})."
        ) from None
    except BadFleets:
        raise
    except (RecursionError, ValueError):
        raise BadFleets("this JSON is nested too deeply, or has a number too long, to be a fleet.") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if key in fields:
            raise BadFleets(f"the field {key!r} is given twice.")
        fields[key] = value
    return fields


def _is_fleet(value: Any) -> bool:
    """A list of ships, or the body of a request to place them."""
    return isinstance(value, list) or (isinstance(value, dict) and "ships" in value)


def _layout(value: Any, rules: Rules) -> Layout:
    if not _is_fleet(value):
        raise BadFleets(f"a fleet is a list of ships, such as {EXAMPLE}.")
    body = {**value, "ready": None} if isinstance(value, dict) else {"ships": value}
    try:
        given = read(FleetInput, body)
        ships = placements(given["ships"])
        try:
            fleet = build_fleet(rules, ships)
        except OffBoard as error:
            raise off_board(given, error) from None
    except Problem as problem:
        raise BadFleets(" ".join(f"{each['field']}: {each['detail']}" for each in problem.errors)) from None
    except NoDirection as error:
        raise BadFleets(f"ships[{error.ship}].direction: {error}") from None
    except IllegalFleet as error:
        raise BadFleets(f"{error}{_other_ruleset({ship.name for ship in ships}, rules)}") from None
    # In the order of the rules, so that the order in which they were given changes nothing.
    order = [kind.name for kind in rules.ships]
    return tuple(
        ship.squares for ship in sorted(fleet, key=lambda ship: (order.index(ship.name), ship.squares))
    )


def _other_ruleset(names: set[str], rules: Rules) -> str:
    for name, other in RULESETS.items():
        if other.rules.ships != rules.ships and names == {kind.name for kind in other.rules.ships}:
            return f" For these ships, use --ruleset {name}."
    return ""
