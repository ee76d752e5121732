"""The service's levels and two yardsticks, weakest first."""

from functools import partial

from ai import easy, hard, normal
from ai.players import Aim
from games.arena import density

SHOOTERS: dict[str, Aim] = {
    "easy": easy.targets,
    "normal": normal.targets,
    "density": density.targets,
    # Hard's counting without its habits.
    "exact": partial(hard.targets, priors=()),
    # Without the fall back to Normal, which would hide a failure among the figures.
    "hard": hard.targets,
}
