"""Squares, and the ways in which a ship can lie on them. A set of squares is one integer, a bit for each."""

import re
import reprlib
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple
from unicodedata import normalize

SIZE = 10
SQUARES = tuple(f"{column}{row}" for row in range(1, SIZE + 1) for column in "ABCDEFGHIJ")
INDEX = {square: index for index, square in enumerate(SQUARES)}

_TYPED = re.compile(r"(?:(?P<before>[A-J])[\s_-]*)?0*(?P<row>10|[1-9])(?:[\s_-]*(?P<after>[A-J]))?")


class Position(NamedTuple):
    """`reach` is the body and all that touches it, corners included."""

    direction: str
    squares: tuple[str, ...]
    body: int
    reach: int


def read_square(typed: object) -> str:
    """The one spelling of a square that is written as the API allows: `b7`, `B-7`, `7B`."""
    if isinstance(typed, str):
        if typed in INDEX:
            return typed
        found = _TYPED.fullmatch(normalize("NFKC", typed).strip().upper())
        if found and (square := found.expand(r"\g<before>\g<after>\g<row>")) in INDEX:
            return square
    raise ValueError(f"{reprlib.repr(typed)} is not a square. Name one from A1 to J10, like B7.")


def bits(squares: Iterable[str]) -> int:
    return sum(1 << INDEX[square] for square in squares)


@cache
def position(start: str, direction: str, length: int) -> Position | None:
    """None if the ship would hang off the board. A ship of one square lies across."""
    top, left = divmod(INDEX[start], SIZE)
    bottom, right = (top, left + length - 1) if direction == "across" else (top + length - 1, left)
    if max(bottom, right) >= SIZE:
        return None

    def within(margin: int) -> tuple[str, ...]:
        rows = range(max(top - margin, 0), min(bottom + margin + 1, SIZE))
        columns = range(max(left - margin, 0), min(right + margin + 1, SIZE))
        return tuple(SQUARES[row * SIZE + column] for row in rows for column in columns)

    return Position(direction if length > 1 else "across", within(0), bits(within(0)), bits(within(1)))


@cache
def positions(length: int) -> tuple[Position, ...]:
    """Every way in which a ship can lie on an empty board, each once."""
    ways = (position(start, direction, length) for start in SQUARES for direction in ("across", "down"))
    return tuple(dict.fromkeys(way for way in ways if way))
