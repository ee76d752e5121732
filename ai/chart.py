"""All that a shooter knows of the enemy's waters."""

from dataclasses import dataclass

from ai.board import BOARD, LENGTHS, LONGEST_SHIP, POSITIONS, Squares, with_ring

_STRAIGHT = frozenset(position for positions in POSITIONS.values() for position in positions)


class ImpossibleChart(ValueError):
    """No game could have led to this chart, or it leaves nothing to fire at."""


@dataclass(frozen=True, slots=True)
class Chart:
    """There is no field for a hidden ship, so no player can look at one.

    `hits` are the open hits, on ships not yet sunk. `sunk` has the squares of each sunk ship,
    and `afloat` the lengths of the others, both in any order.
    """

    misses: Squares
    hits: Squares
    sunk: tuple[Squares, ...]
    afloat: tuple[int, ...]
    may_touch: bool

    def __post_init__(self) -> None:
        marked = 0
        for squares in (self.misses, self.hits, *self.sunk):
            if not 0 <= squares <= BOARD:
                raise ImpossibleChart("A marked square is off the board: squares are bits 0 to 99.")
            if squares & marked:
                raise ImpossibleChart("A square is marked twice: misses, hits and sunk ships share none.")
            marked |= squares
        if not _STRAIGHT.issuperset(self.sunk):
            raise ImpossibleChart(f"A sunk ship must be a straight run of 1 to {LONGEST_SHIP} squares.")
        if any(length not in LENGTHS for length in self.afloat):
            raise ImpossibleChart(f"Ships are 1 to {LONGEST_SHIP} squares long, not {self.afloat}.")

    @property
    def fired(self) -> Squares:
        return self.misses | self.hits | sum(self.sunk)

    @property
    def free(self) -> Squares:
        """Where ships afloat may lie, open hits included."""
        wrecks = sum(self.sunk)
        return BOARD & ~(self.misses | (wrecks if self.may_touch else with_ring(wrecks)))
