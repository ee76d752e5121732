"""A ship where it lies."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Annotated, TypedDict

from core.board import Board, Square, Squares, each
from core.shapes import ClosedEnum

# Room for every position of every ruleset's ships. A table's own names must not make a cache grow for ever.
SHIPS_KEPT = 8192


class Direction(ClosedEnum):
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

    board: Board
    name: str
    length: int
    start: Square
    direction: Direction

    @cached_property
    def squares(self) -> Squares:
        step = 1 if self.direction is Direction.ACROSS else self.board.columns
        return sum(1 << self.start + step * offset for offset in range(self.length))

    @cached_property
    def with_ring(self) -> Squares:
        return self.board.with_ring(self.squares)

    @cached_property
    def notation(self) -> str:
        return f"{self.name}/{self.board.names[self.start]}/{self.direction}"

    @cached_property
    def plain(self) -> ShipJson:
        """The ship as events and replies show it. Shared: do not change it."""
        return {
            "name": self.name,
            "length": self.length,
            "start": self.board.names[self.start],
            "direction": self.direction,
            "squares": [self.board.names[square] for square in each(self.squares)],
        }


@lru_cache(SHIPS_KEPT)
def ship_at(board: Board, name: str, length: int, start: Square, direction: Direction) -> Ship | None:
    """The ship, or None if it would overhang the board. A one-square ship always lies across."""
    row, column = board.row_and_column(start)
    if length > (board.columns - column if direction is Direction.ACROSS else board.rows - row):
        return None
    return Ship(board, name, length, start, Direction.ACROSS if length == 1 else direction)


@lru_cache(SHIPS_KEPT)
def ship_on(board: Board, name: str, squares: Squares) -> Ship:
    """The ship that covers this straight run of squares."""
    start, length = next(each(squares)), squares.bit_count()
    across = length == 1 or squares >> start & 2
    return Ship(board, name, length, start, Direction.ACROSS if across else Direction.DOWN)
