"""The rules as a value, and the two published rulesets, for offline play and for checking records."""

from dataclasses import dataclass

from seabattle_client._board import Board

_PUBLISHED_BOARD = Board(columns=10, rows=10)


@dataclass(frozen=True, kw_only=True)
class ShipClass:
    name: str
    length: int
    count: int


@dataclass(frozen=True, kw_only=True)
class Ruleset:
    """The service always sends `board`. A program that makes a ruleset of its own may leave it out."""

    name: str
    ships: tuple[ShipClass, ...]
    touching: bool
    board: Board = _PUBLISHED_BOARD


CLASSIC = Ruleset(
    name="classic",
    board=_PUBLISHED_BOARD,
    ships=(
        ShipClass(name="carrier", length=5, count=1),
        ShipClass(name="battleship", length=4, count=1),
        ShipClass(name="cruiser", length=3, count=1),
        ShipClass(name="submarine", length=3, count=1),
        ShipClass(name="destroyer", length=2, count=1),
    ),
    touching=True,
)
TEN_SHIP = Ruleset(
    name="ten_ship",
    board=_PUBLISHED_BOARD,
    ships=(
        ShipClass(name="carrier", length=4, count=1),
        ShipClass(name="battleship", length=3, count=2),
        ShipClass(name="submarine", length=2, count=3),
        ShipClass(name="patrol_boat", length=1, count=4),
    ),
    touching=False,
)
RULESETS = {rules.name: rules for rules in (CLASSIC, TEN_SHIP)}
