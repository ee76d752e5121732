"""All that a shooter knows of the enemy's waters."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from core.board import Board, Squares, positions


class ImpossibleChart(ValueError):
    """No game could have led to this chart, or it leaves nothing to fire at."""


class NamedHits(NamedTuple):
    """The open hits that were answered with one name. `afloat` is how many ships of that name are."""

    hits: Squares
    length: int
    afloat: int


@dataclass(frozen=True, slots=True)
class Chart:
    """There is no field for a hidden ship, so no player can look at one.

    `hits` are the open hits, on ships not yet sunk. `sunk` has the squares of each sunk ship,
    and `afloat` the lengths of the others, both in any order. `named` is for rules in which a
    hit names its ship.
    """

    misses: Squares
    hits: Squares
    sunk: tuple[Squares, ...]
    afloat: tuple[int, ...]
    may_touch: bool
    board: Board
    named: tuple[NamedHits, ...] = ()

    def __post_init__(self) -> None:
        marked = 0
        for squares in (self.misses, self.hits, *self.sunk):
            if not 0 <= squares <= self.board.everywhere:
                raise ImpossibleChart("A marked square is off the board.")
            if squares & marked:
                raise ImpossibleChart("A square is marked twice: misses, hits and sunk ships share none.")
            marked |= squares
        if not _straight_runs(self.board).issuperset(self.sunk):
            raise ImpossibleChart("A sunk ship must be a straight run of squares.")
        longest = max(self.board.columns, self.board.rows)
        if not all(0 < length <= longest for length in self.afloat):
            raise ImpossibleChart(f"Ships are 1 to {longest} squares long, not {self.afloat}.")

    @property
    def fired(self) -> Squares:
        return self.misses | self.hits | sum(self.sunk)

    @property
    def lengths(self) -> tuple[int, ...]:
        """Of the whole fleet, shortest first."""
        return tuple(sorted((*self.afloat, *map(int.bit_count, self.sunk))))

    @property
    def opening(self) -> "Chart":
        """As it was before the first shot."""
        return Chart(0, 0, (), self.lengths, self.may_touch, self.board)

    @property
    def free(self) -> Squares:
        """Where ships afloat may lie, open hits included."""
        wrecks = sum(self.sunk)
        return self.board.everywhere & ~(
            self.misses | (wrecks if self.may_touch else self.board.with_ring(wrecks))
        )


@lru_cache(16)
def _straight_runs(board: Board) -> frozenset[Squares]:
    lengths = range(1, max(board.columns, board.rows) + 1)
    return frozenset(position for length in lengths for position in positions(board, length))
