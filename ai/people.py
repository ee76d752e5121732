"""A model of where people put their ships: a layout is as likely as the product of its squares' weights.

The weights are fitted to the totals by square of 54,652 `classic` games, from
github.com/cliambrown/battleship-data (MIT). Those say nothing of how ships lie together.
"""

from math import prod

from ai.counted_board import SIZE
from core.board import Square, Squares, each

# By a square's distance from the nearest edge, then by how much further the nearest other edge is.
_WEIGHTS = (
    (2.246, 1.342, 1.200, 1.091, 1.199),
    (1.220, 1.137, 1.137, 1.051),
    (1.065, 0.997, 0.980),
    (1.003, 0.947),
    (1.0,),
)


def square_weight(square: Square) -> float:
    near, far = sorted(min(line, SIZE - 1 - line) for line in divmod(square, SIZE))
    return _WEIGHTS[near][far - near]


def ship_weight(ship: Squares) -> float:
    return prod(map(square_weight, each(ship)))
