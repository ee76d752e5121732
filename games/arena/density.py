"""The usual strong method, kept as a yardstick: count each ship's positions as if it were alone."""

import numpy as np

from ai.board import LENGTHS, Squares
from ai.chart import Chart
from ai.counting.positions import LENGTH, allowed, by_square, likeliest, squares_on

# How much more a position counts for each open hit that it explains.
HIT_WEIGHT = 30.0


def targets(chart: Chart) -> Squares:
    ships = np.bincount(chart.afloat, minlength=LENGTHS.stop)[LENGTH]
    weights = allowed(chart) * ships * HIT_WEIGHT ** squares_on(chart.hits)
    return likeliest(by_square(weights), chart.fired)
