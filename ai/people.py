"""A model of where people put their ships: a layout is as likely as the product of its squares' weights.

The weights are fitted to the totals by square of 54,652 `classic` games, from
github.com/cliambrown/battleship-data (MIT). Those say nothing of how ships lie together.
"""

from math import prod

from core.board import Board, Square, Squares, each

# By a square's distance from the nearest edge, then by how much further the nearest other edge is.
_WEIGHTS = (
    (2.246, 1.342, 1.200, 1.091, 1.199),
    (1.220, 1.137, 1.137, 1.051),
    (1.065, 0.997, 0.980),
    (1.003, 0.947),
    (1.0,),
)


def square_weight(board: Board, square: Square) -> float:
    """Beyond the table's reach, an edge is too far away to matter."""
    row, column = board.row_and_column(square)
    gaps = min(row, board.rows - 1 - row), min(column, board.columns - 1 - column)
    near, far = sorted(min(gap, len(_WEIGHTS) - 1) for gap in gaps)
    return _WEIGHTS[near][far - near]


def ship_weight(board: Board, ship: Squares) -> float:
    return prod(square_weight(board, square) for square in each(ship))
