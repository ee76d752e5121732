"""The service's levels and two yardsticks, weakest first."""

from functools import partial

import numpy as np

from ai import easy, hard, normal
from ai.chart import Chart
from ai.counting.positions import likeliest, positions_of
from ai.expert import aiming
from ai.players import Aim
from core.board import Squares

# How much more a position counts for each open hit that it explains.
HIT_WEIGHT = 30.0


def density_targets(chart: Chart) -> Squares:
    """The usual strong method, as a yardstick: count each ship's positions as if it were alone."""
    table = positions_of(chart)
    ships = np.bincount(chart.afloat, minlength=table.kinds)[table.length]
    weights = table.allowed(chart) * ships * HIT_WEIGHT ** table.squares_on(chart.hits)
    return likeliest(chart, table.by_square(weights))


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
