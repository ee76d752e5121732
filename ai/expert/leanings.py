"""Learning where one opponent likes to put ships, with no list of habits to choose from."""

from functools import lru_cache

import numpy as np

from ai.counting.positions import Floats, Positions, flags_of

# The share of its confidence that a learner keeps from one game to the next, since players change.
_KEPT = 0.97
# No position is ever ruled out: it keeps at least e to the minus this of its weight.
_FURTHEST = 6.0
_PATTERNS_KEPT = 100


class Leaning:
    """A position's weight is `start` times the exponential of a sum of patterns.

    Each fleet moves the sum by one step of Newton's method. `boldness` is how strong a leaning is
    taken to be before any is seen.
    """

    def __init__(self, table: Positions, start: Floats, boldness: float) -> None:
        self._table = table
        self.weights = self._start = start
        self._amounts = np.zeros(_PATTERNS_KEPT)
        self._evidence = np.zeros(_PATTERNS_KEPT)
        self._caution = boldness**-2

    def learn(self, seen: Floats, expected: Floats) -> None:
        """Both are ships in each position. `einsum`, because a matrix product would wake BLAS's threads."""
        patterns, squared = _patterns(self._table)
        self._evidence = _KEPT * self._evidence + np.einsum("ij,j", squared, expected)
        self._amounts += np.einsum("ij,j", patterns, seen - expected) / (self._caution + self._evidence)
        lean = np.einsum("ij,i", patterns, self._amounts)
        self.weights = self._start * np.exp(np.clip(lean, -_FURTHEST, _FURTHEST))


class Favourites:
    """Each ship is as likely to lie where one lately lay as anywhere else, whatever the others do."""

    def __init__(self, table: Positions, start: Floats) -> None:
        self._length = table.length
        self.weights = self._start = start
        self._uses = np.zeros(len(table))

    def learn(self, seen: Floats, expected: Floats) -> None:
        self._uses = 0.9 * self._uses + seen
        room, uses = (np.bincount(self._length, values)[self._length] for values in (self._start, self._uses))
        self.weights = self._start + room * self._uses / np.maximum(uses, 1)


@lru_cache(4)
def _patterns(table: Positions) -> tuple[Floats, Floats]:
    """A row for each pattern and a column for each position; and the same squared.

    Plain patterns, such as a row or an area, overlap. They are recombined into ones that do not, so
    that each can be learnt on its own.
    """
    board, at = table.board, table.records
    row, column = np.divmod(np.arange(board.area), board.columns)
    depth = np.minimum.reduce([row, column, board.rows - 1 - row, board.columns - 1 - column])
    lines = np.arange(max(board.rows, board.columns))[:, None]
    apart = (row - row[:, None]) ** 2 + (column - column[:, None]) ** 2
    by_square = np.vstack(
        [
            0.25 * np.exp(-apart / 12),
            0.3 * np.exp(-apart / 2),
            0.3 * np.eye(board.area),
            0.5 * (row == lines),
            0.5 * (column == lines),
            0.6 * (depth == lines),
        ]
    )
    covers = np.array([flags_of(board, position) for position in table.all]).T / table.length**0.75
    top, left, down = at["top"], at["left"], at["bottom"] > at["top"]
    across = (table.length > 1) & ~down
    plain = np.vstack(
        [
            np.einsum("ij,jk", by_square, covers),
            0.5 * (across & (top == lines)),
            0.5 * (down & (left == lines)),
            *(0.7 * marked for marked in (across, down, across & (top % 2 == 0), down & (left % 2 == 0))),
            *(0.5 * marked for marked in (top % 2, left % 2, (top + left) % 2)),
        ]
    )
    # A fleet has so many ships of each length, wherever they lie.
    for length in np.unique(table.length):
        plain[:, length == table.length] -= plain[:, length == table.length].mean(axis=1, keepdims=True)
    _, mixes = np.linalg.eigh(np.einsum("ik,jk", plain, plain))
    patterns = np.ascontiguousarray(np.einsum("ji,jk", mixes[:, -_PATTERNS_KEPT:], plain))
    return patterns, patterns**2
