"""Reading an order to move a ship, such as `carrier B2 down`."""

import re
from collections.abc import Sequence

from seabattle_client._board import square_name
from seabattle_client._models import Placement, Ship
from seabattle_client._rulesets import fold

HOW = "Move a ship by its name or a square of it, and where it starts: carrier B2 down"

_SQUARE = r"[a-z][ -]?\d+|\d+[ -]?[a-z]"
_DIRECTIONS = {"a": "across", "h": "across", "d": "down", "v": "down"}
_WHERE = rf"(?: to| at)?(?: (?P<start>{_SQUARE}))?(?: (?P<direction>across|horizontal|down|vertical|[ahdv]))?"


def moved(fleet: Sequence[Ship], order: str) -> list[Placement]:
    """The whole layout after the order, or a ValueError that says what to type. The server judges it."""
    # Whole names are tried first, since one may end in a number: `ship 6 d` has no square 6D in it.
    names = sorted({ship.name for ship in fleet}, key=len, reverse=True)
    whole = ("[ _-]".join(map(re.escape, name.split("_"))) for name in names)
    readings = (
        re.fullmatch(rf"(?:move )?(?P<ship>{ship}){_WHERE}", order) for ship in (*whole, _SQUARE, ".+?")
    )
    asked = next((each for each in readings if each and (each["start"] or each["direction"])), None)
    if asked is None:
        raise ValueError(HOW)
    ship = _chosen(fleet, asked["ship"])
    direction = _DIRECTIONS[asked["direction"][0]] if asked["direction"] else ship.direction
    new = Placement(ship.name, asked["start"] or ship.start, direction)
    return [new if other is ship else other for other in fleet]


def _chosen(fleet: Sequence[Ship], typed: str) -> Ship:
    found = (
        [ship for ship in fleet if square_name(typed) in ship.squares]
        or [ship for ship in fleet if ship.name == fold(typed)]
        or [ship for ship in fleet if ship.name.startswith(fold(typed))]
    )
    if not found:
        raise ValueError(f"You have no ship that is called, or lies on, {typed}.")
    if len(found) > 1:
        starts = ", ".join(ship.start for ship in found)
        raise ValueError(f"That could be any of {len(found)} ships. Name it by its square: {starts}.")
    return found[0]
