"""The service's levels and two yardsticks, weakest first."""

from collections.abc import Callable
from functools import partial
from random import Random

import numpy as np

from ai import easy, hard, normal
from ai.chart import Chart
from ai.counting.positions import Floats, likeliest, positions_of
from ai.expert import aiming
from ai.players import Aim
from core.board import Square, Squares, each

# How much more a position counts for each open hit that it explains.
HIT_WEIGHT = 30.0


def density_targets(chart: Chart) -> Squares:
    return likeliest(chart, _density(chart))


def _density(chart: Chart) -> Floats:
    """The usual strong method, as a yardstick: count each ship's positions as if it were alone."""
    table = positions_of(chart)
    ships = np.bincount(chart.afloat, minlength=table.kinds)[table.length]
    return table.by_square(table.allowed(chart) * ships * HIT_WEIGHT ** table.squares_on(chart.hits))


def _likeliest_squares(
    score: Callable[[Chart], Floats], chart: Chart, size: int, rng: Random
) -> list[Square]:
    scores = score(chart)
    untried = list(each(chart.board.everywhere & ~chart.fired))
    rng.shuffle(untried)
    return sorted(untried, key=lambda square: -scores[square])[:size]


def _exact(chart: Chart) -> Floats:
    return np.array(hard.chances(chart, effort=1)[0])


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
# For several squares at once. The yardsticks take the likeliest, with no thought for the set.
SALVOS: dict[str, Callable[..., list[Square]]] = {
    "easy": easy.salvo,
    "normal": normal.salvo,
    "density": partial(_likeliest_squares, _density),
    "exact": partial(_likeliest_squares, _exact),
    "hard": hard.salvo,
    "expert": aiming.salvo,
}
# Those that take an `opponent` too.
KNOWING = ("expert",)
