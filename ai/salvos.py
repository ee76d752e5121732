"""Choosing squares that work as a set, since none is answered before the rest are called.

The likeliest squares lie side by side, and are mostly the same guess: they hit together or miss together.
But one hit finds a ship. So each square that is called lowers the worth of the positions that it lies on,
and the next goes where it adds most.
"""

from random import Random

import numpy as np

from ai.chart import Chart
from ai.counting.positions import Floats, likeliest, positions_of
from core.board import Square, any_of

# What a hit is worth beside the first on a ship: one on a ship that is already wounded, and one on a ship
# that this salvo would be the first to hit. None in tests/bench/computer_salvos.py does clearly better.
WORTHS = (0.5, 0.25)


def spread(
    chart: Chart,
    by_position: Floats,
    size: int,
    rng: Random,
    margin: float = 1e-9,
    worths: tuple[float, float] = WORTHS,
) -> list[Square]:
    """`by_position` is the chance of a ship in each. Scores within `margin` are left to chance."""
    table = positions_of(chart)
    wounded, called = table.meeting(chart.hits), 0
    squares: list[Square] = []
    for _ in range(size):
        worth = np.where(wounded, worths[0], np.where(table.meeting(called), worths[1], 1.0))
        scores = table.by_square(by_position * worth)
        scores[squares] = 0
        # With fewer squares left that could hit than there are shots, the rest go anywhere.
        best = likeliest(chart, scores, margin) or chart.board.everywhere & ~chart.fired & ~called
        squares.append(any_of(best, rng))
        called |= 1 << squares[-1]
    return squares
