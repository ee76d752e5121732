"""Every position of every ship on a board, numbered and laid out as arrays for the compiled code.

A position is the set of squares under a ship. Compiled code holds a set of squares as *lines*: a word
for each row, then one for each column. A ship lies on one line, so one AND tells whether it meets the set.
"""

from functools import cached_property, lru_cache

import numba
import numpy as np
from numpy.typing import NDArray

from ai.chart import Chart
from ai.habits import Style
from core.board import Board, Squares, positions

Flags = NDArray[np.bool_]
Integers = NDArray[np.int64]
# Unsigned, which spares compiled code the test for a negative index.
Indices = NDArray[np.uint32]
Floats = NDArray[np.float64]
Records = NDArray[np.void]

# `first` is a position's first square, and `step` leads to its next. `run` is its bits on its `line`.
_FIELDS = ("length", "top", "left", "bottom", "right", "first", "step", "line", "run")
_RECORD = np.dtype([(name, np.int64) for name in _FIELDS], align=True)
RECORDS = numba.from_dtype(_RECORD)[::1]

# Most fleets have no longer ship, and so share one table for a board.
_USUAL_LONGEST = 5


class Positions:
    """Longest ships first, which is the order in which they are best placed."""

    def __init__(self, board: Board, longest: int) -> None:
        self.board, self.kinds = board, longest + 1
        self.all = tuple(ship for length in range(longest, 0, -1) for ship in positions(board, length))
        self.length = np.array([ship.bit_count() for ship in self.all], np.int64)

        first = np.array([(ship & -ship).bit_length() - 1 for ship in self.all])
        top, left = np.divmod(first, board.columns)
        bottom, right = np.divmod([ship.bit_length() - 1 for ship in self.all], board.columns)
        down = bottom > top
        step, line = np.where(down, board.columns, 1), np.where(down, board.rows + left, top)
        run = (1 << self.length) - 1 << np.where(down, top, left)
        columns = (self.length, top, left, bottom, right, first, step, line, run)
        self.records: Records = np.column_stack(columns).astype(np.int64).view(_RECORD)[:, 0]

        # A pair of entries for each square of each position. A matrix product would wake BLAS's threads.
        self._position = np.repeat(np.arange(len(self.all)), self.length)
        along = np.arange(len(self._position)) - (self.length.cumsum() - self.length)[self._position]
        self._square = first[self._position] + along * step[self._position]
        self._bodies = self._words(self.all)
        self._suiting: dict[Style, Flags] = {}

    def __len__(self) -> int:
        return len(self.all)

    @cached_property
    def numbers(self) -> dict[Squares, int]:
        return {ship: number for number, ship in enumerate(self.all)}

    @cached_property
    def claims(self) -> Integers:
        """The lines that each position denies to others: [0] if ships may touch, and [1] if not."""

        def span(low: Integers, high: Integers, side: int, gap: int) -> Integers:
            bits: Integers = (2 << np.minimum(high + gap, side - 1)) - (1 << np.maximum(low - gap, 0))
            return bits[:, None]

        at, rows, columns, claims = self.records, self.board.rows, self.board.columns, []
        for gap in (0, 1):
            down, across = (
                span(at["top"], at["bottom"], rows, gap),
                span(at["left"], at["right"], columns, gap),
            )
            by_row, by_column = (
                (down >> np.arange(rows) & 1) * across,
                (across >> np.arange(columns) & 1) * down,
            )
            claims.append(np.hstack([by_row, by_column]))
        return np.array(claims, np.int64)

    def lines(self, squares: Squares) -> Integers:
        rows, columns = self.board.rows, self.board.columns
        if not squares:
            return np.zeros(rows + columns, np.int64)
        grid = flags_of(self.board, squares).reshape(rows, columns)
        return np.concatenate([grid @ (1 << np.arange(columns)), (1 << np.arange(rows)) @ grid])

    def by_square(self, by_position: Floats | Flags) -> Floats:
        """For each square, the sum over the positions that cover it."""
        sums = np.bincount(self._square, by_position[self._position], self.board.area)
        return sums.astype(np.float64, copy=False)

    def squares_on(self, squares: Squares) -> Integers:
        """For each position, how many of these squares it covers."""
        return np.bincount(self._position[flags_of(self.board, squares)[self._square]], minlength=len(self))

    def meeting(self, squares: Squares) -> Flags:
        return self._meets(self._bodies, squares)

    def suiting(self, style: Style) -> Flags:
        if style not in self._suiting:
            self._suiting[style] = np.array([style.suits(ship) for ship in self.all])
        return self._suiting[style]

    def allowed(self, chart: Chart) -> Flags:
        """The positions that the chart leaves to a ship afloat, each taken on its own."""
        flags = ~self.meeting(~chart.free)
        if chart.hits:
            # A ship that was hit on every square would have sunk.
            flags &= self.meeting(~chart.hits)
            if not chart.may_touch:
                flags &= ~self._meets(self._rings, chart.hits)
        for hits, length, afloat in chart.named:
            on_it = self.squares_on(hits)
            fits = (self.length == length) & ~self.meeting(chart.hits ^ hits)
            flags &= (on_it == 0) | fits & ((on_it == hits.bit_count()) | (afloat > 1))
        return flags

    @cached_property
    def _rings(self) -> Integers:
        return self._words(tuple(self.board.with_ring(ship) ^ ship for ship in self.all))

    def _words(self, sets: tuple[Squares, ...]) -> Integers:
        """A column of machine words for each set."""
        size, everywhere = self.board.area // 64 + 1, self.board.everywhere
        packed = b"".join((squares & everywhere).to_bytes(8 * size, "little") for squares in sets)
        return np.frombuffer(packed, np.int64).reshape(-1, size).T.copy()

    def _meets(self, sets: Integers, squares: Squares) -> Flags:
        meets: Flags = np.bitwise_or.reduce(sets & self._words((squares,))) != 0
        return meets


_positions = lru_cache(16)(Positions)


def positions_of(chart: Chart) -> Positions:
    """The same for every chart of a game."""
    return _positions(chart.board, max(_USUAL_LONGEST, *chart.afloat, *map(int.bit_count, chart.sunk), 0))


def flags_of(board: Board, squares: Squares) -> Flags:
    packed = np.frombuffer(squares.to_bytes(board.area // 8 + 1, "little"), np.uint8)
    return np.unpackbits(packed, count=board.area, bitorder="little").view(np.bool_)


def likeliest(chart: Chart, scores: Floats, margin: float = 1e-9) -> Squares:
    """The untried squares within `margin` of the top score, as a share of it; none if that score is 0."""
    scores = np.where(flags_of(chart.board, chart.fired), 0, scores)
    best = scores > scores.max() * (1 - margin)
    return int.from_bytes(np.packbits(best, bitorder="little").tobytes(), "little")
