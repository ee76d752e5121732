"""The habits with which people place ships."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from ai.counted_board import COUNTED_BOARD, POSITIONS, SIZE
from core.board import Squares


@dataclass(frozen=True, eq=False)
class Style:
    """A kind of layout: every ship in one of `positions`, and if `apart`, no two touching."""

    positions: frozenset[Squares]
    apart: bool = False

    def admits(self, ships: tuple[Squares, ...]) -> bool:
        if not self.positions.issuperset(ships):
            return False
        occupied = sum(ships)
        return not self.apart or all(COUNTED_BOARD.with_ring(ship) & occupied == ship for ship in ships)


def _where(suits: Callable[[Squares], object]) -> Style:
    """One-square ships go anywhere: the point of tucking the others away is to give those room."""
    everywhere = (position for positions in POSITIONS.values() for position in positions)
    return Style(frozenset(ship for ship in everywhere if ship.bit_count() == 1 or suits(ship)))


def _within(area: Squares) -> Style:
    return _where(lambda ship: ship & area == ship)


def _within_one_of(blocks: Iterable[tuple[range, range]]) -> tuple[Style, ...]:
    return tuple(_within(COUNTED_BOARD.block(rows, columns)) for rows, columns in blocks)


ANYWHERE = _where(lambda ship: True)

_WHOLE, _HALVES = range(SIZE), (range(5), range(5, SIZE))
_ENDS, _MIDDLE = (range(6), range(4, SIZE)), range(2, 8)

# A habit is one of its styles, each as likely. Turning or mirroring the board must map a habit's
# styles onto each other, because Hard shares its work between charts that differ only so.
HABITS: dict[str, tuple[Style, ...]] = {
    "uniform": (ANYWHERE,),
    "ring": (_within(COUNTED_BOARD.rim),),
    "edge": (_where(lambda ship: ship & COUNTED_BOARD.rim),),
    "inner": (_within(~COUNTED_BOARD.rim),),
    "apart": (Style(ANYWHERE.positions, apart=True),),
    "one_way": (_where(lambda ship: ship & ship >> 1), _where(lambda ship: ship & ship >> SIZE)),
    "half": _within_one_of(pair for half in _HALVES for pair in ((half, _WHOLE), (_WHOLE, half))),
    "bunched": _within_one_of(
        [(_MIDDLE, _MIDDLE), *((rows, columns) for rows in _ENDS for columns in _ENDS)]
    ),
}
