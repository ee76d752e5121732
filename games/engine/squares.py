"""Squares are numbered 0 to 99 in reading order. A set of squares is one integer, a bit for each."""

import re
from collections.abc import Iterator
from unicodedata import normalize

SIZE = 10
COLUMNS = "ABCDEFGHIJ"

Square = int
Squares = int

BOARD = (1 << SIZE * SIZE) - 1
NAMES = tuple(f"{column}{row}" for row in range(1, SIZE + 1) for column in COLUMNS)
_BY_NAME = {name: square for square, name in enumerate(NAMES)}
_TYPED = re.compile(r"([A-J])[\s_-]*0*(10|[1-9])|0*(10|[1-9])[\s_-]*([A-J])")


class NotASquare(ValueError):
    """Text that names no square: bad notation, as opposed to an illegal move."""


def parse_square(text: str) -> Square:
    """Read a square as people type it: `B7`, `b7`, ` B 7 `, `B-7`, `B07`, `7B`, or in full width."""
    match = _TYPED.fullmatch(normalize("NFKC", text).strip().upper())
    if match is None:
        raise NotASquare(text)
    return _BY_NAME[(match[1] or match[4]) + (match[2] or match[3])]


def each(squares: Squares) -> Iterator[Square]:
    while squares:
        lowest = squares & -squares
        yield lowest.bit_length() - 1
        squares ^= lowest


def with_ring(squares: Squares) -> Squares:
    """The squares and all that touch them, corners included."""
    grown = 0
    for square in each(squares):
        row, column = divmod(square, SIZE)
        for near_row in range(max(row - 1, 0), min(row + 2, SIZE)):
            for near_column in range(max(column - 1, 0), min(column + 2, SIZE)):
                grown |= 1 << near_row * SIZE + near_column
    return grown
