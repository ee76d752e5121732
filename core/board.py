"""A board's geometry, for the rules and the computer alike.

Squares are numbered from 0 in reading order. A set of squares is one integer, with a bit for each.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from random import Random
from string import ascii_uppercase
from unicodedata import normalize

Square = int
Squares = int

_TYPED = re.compile(r"([A-Z])[\s_-]*0*([1-9][0-9]?)|0*([1-9][0-9]?)[\s_-]*([A-Z])")


class NotASquare(ValueError):
    """Text that names no square of any board."""


class OffBoard(NotASquare):
    """A square's name, but not one of this board's."""

    def __init__(self, board: "Board") -> None:
        columns, rows = f"from A to {board.letters[-1]}", f"from 1 to {board.rows}"
        super().__init__(f"Name a square by a column {columns} and a row {rows}, like B3.")
        self.board = board


@dataclass(frozen=True)
class Board:
    columns: int
    rows: int

    @property
    def area(self) -> int:
        return self.columns * self.rows

    @property
    def letters(self) -> str:
        return ascii_uppercase[: self.columns]

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(f"{letter}{row}" for row in range(1, self.rows + 1) for letter in self.letters)

    @cached_property
    def by_name(self) -> dict[str, Square]:
        return {name: square for square, name in enumerate(self.names)}

    def square(self, name: str) -> Square:
        """`name` is spelt as `square_name` gives it."""
        if name not in self.by_name:
            raise OffBoard(self)
        return self.by_name[name]

    def row_and_column(self, square: Square) -> tuple[int, int]:
        return divmod(square, self.columns)

    def block(self, rows: range, columns: range) -> Squares:
        return sum(1 << row * self.columns + column for row in rows for column in columns)

    @cached_property
    def everywhere(self) -> Squares:
        return (1 << self.area) - 1

    @cached_property
    def rim(self) -> Squares:
        return self.everywhere ^ self.block(range(1, self.rows - 1), range(1, self.columns - 1))

    @cached_property
    def dark(self) -> Squares:
        """One colour of a checkerboard."""
        return sum(1 << square for square in range(self.area) if sum(self.row_and_column(square)) % 2)

    def beside(self, squares: Squares) -> Squares:
        """The squares that share a side with one of these."""
        return self._sideways(squares) | self._up_and_down(squares)

    def with_ring(self, squares: Squares) -> Squares:
        """These squares and all that touch them, even at a corner."""
        wide = squares | self._sideways(squares)
        return wide | self._up_and_down(wide)

    def share_taken(self, lengths: Iterable[int], *, may_touch: bool) -> float:
        """By ships of these lengths. Over 1, they cannot fit.

        One that keeps a gap also takes the squares to its right and below, on a board one larger each way.
        """
        gap = int(not may_touch)
        taken = sum((length + gap) * (1 + gap) for length in lengths)
        return taken / ((self.columns + gap) * (self.rows + gap))

    def starts(self, length: int, free: Squares) -> tuple[Squares, Squares]:
        """Where a ship that lies wholly on `free` could start: across, and down."""
        across = down = free
        for _ in range(length - 1):
            across &= (across & self._not_leftmost) >> 1
            down &= down >> self.columns
        return across, down

    def room_for(self, length: int, free: Squares) -> Squares:
        """The squares that a ship could cover if it lay wholly on `free`."""
        across, down = self.starts(length, free)
        for _ in range(length - 1):
            across |= across << 1
            down |= down << self.columns
        return across | down

    @cached_property
    def _not_leftmost(self) -> Squares:
        return self.block(range(self.rows), range(1, self.columns))

    def _sideways(self, squares: Squares) -> Squares:
        return squares << 1 & self._not_leftmost | (squares & self._not_leftmost) >> 1

    def _up_and_down(self, squares: Squares) -> Squares:
        return squares << self.columns & self.everywhere | squares >> self.columns


# A board keeps its squares' names and more, so all that have one size should be one object.
board_of = cache(Board)


def square_name(typed: str) -> str:
    """`B7` for each way in which people type it: `b7`, ` B 7 `, `B-7`, `B07`, `7B`, or in full width."""
    match = _TYPED.fullmatch(normalize("NFKC", typed).strip().upper())
    if match is None:
        raise NotASquare(typed)
    return (match[1] or match[4]) + (match[2] or match[3])


def each(squares: Squares) -> Iterator[Square]:
    """In reading order."""
    while squares:
        lowest = squares & -squares
        yield lowest.bit_length() - 1
        squares ^= lowest


def any_of(squares: Squares, rng: Random) -> Square:
    index, low, high = rng.randrange(squares.bit_count()), 0, squares.bit_length()
    while high - low > 1:
        middle = (low + high) // 2
        if (squares & (1 << middle) - 1).bit_count() <= index:
            low = middle
        else:
            high = middle
    return low


@lru_cache(256)
def positions(board: Board, length: int) -> tuple[Squares, ...]:
    """The squares under a ship of this length, for each way in which it can lie."""

    across, down = board.block(range(1), range(length)), board.block(range(length), range(1))
    starts = board.starts(length, board.everywhere)
    lying = {ship << start for ship, some in zip((across, down), starts, strict=True) for start in each(some)}
    return tuple(sorted(lying))


@lru_cache(256)
def positions_through(board: Board, length: int) -> list[list[Squares]]:
    """By square."""
    through: list[list[Squares]] = [[] for _ in range(board.area)]
    for ship in positions(board, length):
        for square in each(ship):
            through[square].append(ship)
    return through
