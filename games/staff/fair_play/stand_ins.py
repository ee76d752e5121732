"""The other positions that the same habits would have given a ship."""

from collections.abc import Sequence
from functools import cache

from ai.habits import styles_on
from core.board import Board, Square, Squares, each, positions

Kind = tuple[bool, int, int]


def stand_ins(board: Board, ship: Squares, fleet: Sequence[Squares]) -> list[Squares]:
    """Where this ship could lie, the others staying put, with no habit the wiser. Its own place is one.

    Each of them has the same stand-ins as the ship. That is what makes an honest shot's expected
    gain exactly 0, whatever the player's strength.
    """
    others, styles = 0, -1
    for other in fleet:
        if other != ship:
            others |= other
            styles &= _styles_of(board, other)
    near_others = board.with_ring(others)
    return [
        position
        for position in _of_kind(board, ship.bit_count(), _kind(board, ship))
        if not position & others
        and bool(position & near_others) == bool(ship & near_others)
        and _styles_of(board, position) & styles == _styles_of(board, ship) & styles
    ]


@cache
def squares_of(position: Squares) -> tuple[Square, ...]:
    return tuple(each(position))


@cache
def _styles_of(board: Board, position: Squares) -> int:
    """The named styles that allow it, a bit for each."""
    styles = (style for some in styles_on(board).values() for style in some if not style.apart)
    return sum(style.suits(position) << index for index, style in enumerate(styles))


def _kind(board: Board, position: Squares) -> Kind:
    """Whether it lies across, and how near its side and its end are to the edge."""
    top, left = board.row_and_column(squares_of(position)[0])
    bottom, right = board.row_and_column(squares_of(position)[-1])
    gaps = min(top, board.rows - 1 - bottom), min(left, board.columns - 1 - right)
    side, end = sorted(gaps) if position.bit_count() == 1 else gaps if top == bottom else gaps[::-1]
    return top == bottom, min(side, 2), min(end, 1)


@cache
def _of_kind(board: Board, length: int, kind: Kind) -> list[Squares]:
    return [position for position in positions(board, length) if _kind(board, position) == kind]
