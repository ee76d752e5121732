"""The service's levels and two yardsticks, weakest first."""

from functools import partial

import numpy as np

from ai import easy, hard, normal
from ai.chart import Chart
from ai.counted_board import LENGTHS
from ai.counting.positions import LENGTH, allowed, by_square, likeliest, squares_on
from ai.expert import aiming
from ai.players import Aim
from core.board import Squares

# How much more a position counts for each open hit that it explains.
HIT_WEIGHT = 30.0


def density_targets(chart: Chart) -> Squares:
    """The usual strong method, as a yardstick: count each ship's positions as if it were alone."""
    ships = np.bincount(chart.afloat, minlength=LENGTHS.stop)[LENGTH]
    weights = allowed(chart) * ships * HIT_WEIGHT ** squares_on(chart.hits)
    return likeliest(by_square(weights), chart.fired)


SHOOTERS: dict[str, Aim] = {
    "easy": easy.targets,
    "normal": normal.targets,
    "density": density_targets,
    # Hard's counting without its habits.
    "exact": partial(hard.targets, priors=()),
    # Without the fall back to Normal, which would hide a failure among the figures.
    "hard": hard.targets,
    "expert": aiming.targets,
}
# Those that take an `opponent` too.
KNOWING = ("expert",)
