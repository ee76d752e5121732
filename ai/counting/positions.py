"""Every position of every ship, numbered and laid out as arrays for the compiled counters."""

import numpy as np
from numpy.typing import NDArray

from ai.chart import Chart, ImpossibleChart
from ai.counted_board import AREA, COUNTED_BOARD, POSITIONS
from core.board import Squares, each

Flags = NDArray[np.bool_]
Integers = NDArray[np.int64]
# Unsigned, which spares compiled code the test for a negative index.
Indices = NDArray[np.uint32]
Floats = NDArray[np.float64]

# Longest ships first, which is the order in which they are best placed.
ALL = tuple(position for length in sorted(POSITIONS, reverse=True) for position in POSITIONS[length])
LENGTH = np.array([position.bit_count() for position in ALL], np.int64)
FIRST_SQUARE = np.array([min(each(position)) for position in ALL], np.int64)
LAST_SQUARE = np.array([max(each(position)) for position in ALL], np.int64)

# A pair of entries for each square of each position. A matrix product would wake BLAS's threads.
_SQUARE = np.array([square for position in ALL for square in each(position)])
_POSITION = np.repeat(np.arange(len(ALL)), LENGTH)

_HALF = AREA // 2


def by_square(by_position: Floats | Flags) -> Floats:
    """For each square, the sum over the positions that cover it."""
    return np.bincount(_SQUARE, by_position[_POSITION], AREA).astype(np.float64, copy=False)


def flags_of(squares: Squares) -> Flags:
    packed = np.frombuffer(squares.to_bytes(AREA // 8 + 1, "little"), np.uint8)
    return np.unpackbits(packed, count=AREA, bitorder="little").view(np.bool_)


def likeliest(scores: Floats, fired: Squares) -> Squares:
    """The untried squares with the top score, allowing for rounding; none if that score is 0."""
    scores = np.where(flags_of(fired), 0, scores)
    best = scores > scores.max() * (1 - 1e-9)
    return int.from_bytes(np.packbits(best, bitorder="little").tobytes(), "little")


def halves(squares: Squares) -> tuple[int, int]:
    """A set of squares as two machine words: the top five rows, and the bottom five."""
    return squares & (1 << _HALF) - 1, squares >> _HALF


def _words(sets: list[Squares]) -> Integers:
    return np.array([halves(squares) for squares in sets], np.int64).T.copy()


BODY = _words(list(ALL))
BODY_AND_RING = _words([COUNTED_BOARD.with_ring(position) for position in ALL])
_RING = BODY_AND_RING ^ BODY


def _meeting(sets: Integers, squares: Squares) -> Flags:
    top, bottom = halves(squares)
    meets: Flags = (sets[0] & top | sets[1] & bottom) != 0
    return meets


def squares_on(squares: Squares) -> Integers:
    """For each position, how many of these squares it covers."""
    return np.bincount(_POSITION[flags_of(squares)[_SQUARE]], minlength=len(ALL))


def allowed(chart: Chart) -> Flags:
    """The positions that the chart leaves to a ship afloat, each taken on its own."""
    if chart.board != COUNTED_BOARD or max(chart.afloat, default=1) not in POSITIONS:
        raise ImpossibleChart("Layouts cannot be counted on this board, or for a ship so long.")
    flags = ~_meeting(BODY, ~chart.free)
    if chart.hits:
        # A ship that was hit on every square would have sunk.
        flags &= _meeting(BODY, ~chart.hits)
        if not chart.may_touch:
            flags &= ~_meeting(_RING, chart.hits)
    return flags
