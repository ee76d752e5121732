"""A board's geometry: its squares, and the ways in which a ship can lie on them.

A square is its name, like `B7`. Where speed matters, a set of squares is one integer with a bit for each.
"""

import re
import reprlib
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from string import ascii_uppercase
from typing import NamedTuple
from unicodedata import normalize

# A square's name is one letter and up to two digits.
MOST_COLUMNS, MOST_ROWS = len(ascii_uppercase), 99
DIRECTIONS = ("across", "down")

_TYPED = re.compile(r"([A-Z])[\s_-]*0*([1-9][0-9]?)|0*([1-9][0-9]?)[\s_-]*([A-Z])")
_BETWEEN_SQUARES = re.compile(r"""[\s,;"'\[\]]+""")


@dataclass(frozen=True)
class Board:
    """It is pickled, and sent to programs as JSON, so what is worked out from it is cached outside it."""

    columns: int
    rows: int

    @property
    def letters(self) -> str:
        return ascii_uppercase[: self.columns]

    @property
    def squares(self) -> Mapping[str, int]:
        """Every square in reading order, with its number in that order."""
        return _numbered(self)

    def square_at(self, row: int, column: int) -> str:
        """Rows and columns count from 0."""
        return f"{self.letters[column]}{row + 1}"

    def row_and_column(self, square: str) -> tuple[int, int]:
        return divmod(self.squares[square], self.columns)

    def block(self, rows: range, columns: range) -> tuple[str, ...]:
        """The squares of a rectangle in reading order, as far as it is on the board."""
        return tuple(
            self.square_at(row, column)
            for row in rows
            for column in columns
            if 0 <= row < self.rows and 0 <= column < self.columns
        )

    def bits(self, squares: Iterable[str]) -> int:
        numbers = self.squares
        return sum(1 << numbers[square] for square in squares)

    def waters(self, marks: Iterable[str]) -> tuple[str, ...]:
        """A mark for each square in reading order, cut into rows as the API sends them."""
        sea = "".join(marks)
        return tuple([sea[start : start + self.columns] for start in range(0, len(sea), self.columns)])

    def read_square(self, typed: object) -> str:
        """The square that was meant, or a ValueError if it is none of this board's."""
        if isinstance(typed, str):
            square = typed if typed in self.squares else square_name(typed)
            if square and square in self.squares:
                return square
        last = self.square_at(self.rows - 1, self.columns - 1)
        raise ValueError(f"{reprlib.repr(typed)} is not a square. Name one from A1 to {last}, like B7.")


class Position(NamedTuple):
    """Where a ship lies. `body` has a bit for each of its squares, and `reach` also for all around them."""

    direction: str
    squares: tuple[str, ...]
    body: int
    reach: int


def board_of(waters: Sequence[str]) -> Board:
    return Board(columns=len(waters[0]) if waters else 0, rows=len(waters))


def square_name(typed: str) -> str | None:
    """`B7` for each spelling that the API allows, such as `b7`, `B-7` and `7B`."""
    found = _TYPED.fullmatch(normalize("NFKC", typed).strip().upper())
    return (found[1] or found[4]) + (found[2] or found[3]) if found else None


def split_squares(typed: str) -> list[str]:
    """The squares in `B7 C8`, `b 7, 8c` or a JSON list. Any other text is given back whole, to be refused."""
    text = normalize("NFKC", typed).upper()
    if _BETWEEN_SQUARES.sub("", _TYPED.sub("", text)):
        return [typed]
    return [(found[1] or found[4]) + (found[2] or found[3]) for found in _TYPED.finditer(text)] or [typed]


def nth_bit(bits: int, index: int) -> int:
    """The number of the bit that has `index` set bits below it."""
    return bisect_right(range(bits.bit_length()), index, key=lambda top: (bits & (2 << top) - 1).bit_count())


@lru_cache
def neighbours(board: Board) -> Mapping[str, tuple[str, ...]]:
    """For each square, those that share a side with it, in reading order."""

    def beside(row: int, column: int) -> tuple[str, ...]:
        sides = ((row - 1, column), (row, column - 1), (row, column + 1), (row + 1, column))
        return tuple(
            board.square_at(y, x) for y, x in sides if 0 <= y < board.rows and 0 <= x < board.columns
        )

    return {square: beside(*board.row_and_column(square)) for square in board.squares}


@lru_cache(maxsize=4096)
def position(board: Board, start: str, direction: str, length: int) -> Position | None:
    """None if the ship would hang off the board. A ship of one square lies across."""
    top, left = board.row_and_column(start)
    bottom, right = (top + 1, left + length) if direction == "across" else (top + length, left + 1)
    if bottom > board.rows or right > board.columns:
        return None
    body = board.block(range(top, bottom), range(left, right))
    reach = board.block(range(top - 1, bottom + 1), range(left - 1, right + 1))
    return Position(direction if length > 1 else "across", body, board.bits(body), board.bits(reach))


@lru_cache
def positions(board: Board, length: int) -> tuple[Position, ...]:
    """Every way in which a ship can lie on an empty board, each once."""
    ways = (position(board, start, direction, length) for start in board.squares for direction in DIRECTIONS)
    return tuple(dict.fromkeys(way for way in ways if way))


@lru_cache
def _numbered(board: Board) -> Mapping[str, int]:
    squares = board.block(range(board.rows), range(board.columns))
    return {square: number for number, square in enumerate(squares)}
