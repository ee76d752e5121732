"""The habits with which people place ships."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from math import ceil

from core.board import Board, Squares

HABITS = ("uniform", "ring", "edge", "inner", "apart", "one_way", "half", "bunched")


@dataclass(frozen=True, eq=False)
class Style:
    """A kind of layout: every ship in a position that it `likes`, and if `apart`, no two touching."""

    likes: Callable[[Squares], object]
    apart: bool = False

    def suits(self, ship: Squares) -> bool:
        """One-square ships go anywhere: the point of tucking the others away is to give those room."""
        return ship.bit_count() == 1 or bool(self.likes(ship))

    def admits(self, board: Board, ships: tuple[Squares, ...]) -> bool:
        if not all(map(self.suits, ships)):
            return False
        occupied = sum(ships)
        return not self.apart or all(board.with_ring(ship) & occupied == ship for ship in ships)


ANYWHERE = Style(bool)


@cache
def styles_on(board: Board) -> dict[str, tuple[Style, ...]]:
    """A habit is one of its styles, each as likely.

    Turning or mirroring the board must map a habit's styles onto each other, because Hard shares its
    work between charts that differ only so.
    """

    def within_one_of(blocks: Iterable[tuple[range, range]]) -> tuple[Style, ...]:
        return tuple(_within(board.block(rows, columns)) for rows, columns in blocks)

    rows, columns = board.rows, board.columns
    return {
        "uniform": (ANYWHERE,),
        "ring": (_within(board.rim),),
        "edge": (Style(lambda ship: ship & board.rim),),
        "inner": (_within(~board.rim),),
        "apart": (Style(bool, apart=True),),
        "one_way": (Style(lambda ship: ship & ship >> 1), Style(lambda ship: ship & ship >> columns)),
        "half": within_one_of(
            [(half, range(columns)) for half in _ends(rows, 0.5)]
            + [(range(rows), half) for half in _ends(columns, 0.5)]
        ),
        "bunched": within_one_of(
            [(_middle(rows), _middle(columns))]
            + [(down, across) for down in _ends(rows, 0.6) for across in _ends(columns, 0.6)]
        ),
    }


def _within(area: Squares) -> Style:
    return Style(lambda ship: ship & area == ship)


def _ends(side: int, share: float) -> tuple[range, range]:
    size = ceil(side * share)
    return range(size), range(side - size, side)


def _middle(side: int) -> range:
    return range(side // 5, side - side // 5)
