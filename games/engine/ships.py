"""A ship where it lies."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cache, cached_property
from typing import Annotated, TypedDict

from games.engine.squares import NAMES, SIZE, Square, Squares, each, with_ring


class Direction(StrEnum):
    ACROSS = "across"
    DOWN = "down"


class ShipJson(TypedDict):
    name: str
    length: int
    start: Annotated[str, "The top or left end."]
    direction: Direction
    squares: list[str]


@dataclass(frozen=True)
class Ship:
    """`start` is the top or left end. Make one with `ship_at`, which keeps it on the board."""

    name: str
    length: int
    start: Square
    direction: Direction

    @cached_property
    def squares(self) -> Squares:
        step = 1 if self.direction is Direction.ACROSS else SIZE
        return sum(1 << self.start + step * offset for offset in range(self.length))

    @cached_property
    def with_ring(self) -> Squares:
        return with_ring(self.squares)

    @cached_property
    def notation(self) -> str:
        return f"{self.name}/{NAMES[self.start]}/{self.direction}"

    @cached_property
    def plain(self) -> ShipJson:
        """The ship as events and replies show it. Shared: do not change it."""
        return {
            "name": self.name,
            "length": self.length,
            "start": NAMES[self.start],
            "direction": self.direction,
            "squares": [NAMES[square] for square in each(self.squares)],
        }


@cache
def ship_at(name: str, length: int, start: Square, direction: Direction) -> Ship | None:
    """The ship, or None if it would overhang the board. A one-square ship always lies across."""
    row, column = divmod(start, SIZE)
    if (column if direction is Direction.ACROSS else row) + length > SIZE:
        return None
    return Ship(name, length, start, Direction.ACROSS if length == 1 else direction)


@cache
def positions(name: str, length: int) -> tuple[Ship, ...]:
    """Every way in which the ship can lie on an empty board, each once."""
    ships = (ship_at(name, length, start, way) for start in range(SIZE * SIZE) for way in Direction)
    return tuple(dict.fromkeys(ship for ship in ships if ship))
