"""Ways of firing, for fitting skill and for testing it. All are models, and none is a real player."""

from functools import partial
from random import Random

import numpy as np

from ai import easy, hard, normal
from ai.counting.positions import likeliest
from ai.expert import aiming
from core.board import any_of, each
from games.engine.layouts import random_layout
from games.trials import solitaire
from games.trials.shooters import _density, density_targets


def by_eye(error, chart, rng):
    """Judges each square's density, wrongly by about that share."""
    noise = np.random.default_rng(rng.getrandbits(32)).lognormal(0, error, chart.board.area)
    return likeliest(chart, _density(chart) * noise)


def lapsing(share, aim, chart, rng):
    """That share of its searching shots go anywhere, even where no ship fits."""
    return chart.board.everywhere & ~chart.fired if not chart.hits and rng.random() < share else aim(chart)


def by_rule(aim):
    return lambda chart, rng: aim(chart)


def searching(pick, follow=normal.targets):
    return lambda chart, rng: follow(chart) if chart.hits else pick(chart)


def diagonals(chart):
    """Every third diagonal while a long ship is hidden, and then a checkerboard."""
    room = easy.search(chart) if max(chart.afloat) > 2 else 0
    on = sum(1 << square for square in each(room) if sum(chart.board.row_and_column(square)) % 3 == 0)
    return on or normal.targets(chart)


def first_of_a_checkerboard(order, chart):
    return 1 << min(
        each(normal.targets(chart)), key=lambda square: order(*chart.board.row_and_column(square))
    )


def far_from_the_rest(chart):
    """Into the largest gap."""
    squares, taken = easy.search(chart), chart.fired
    while taken and squares & ~(taken := taken | chart.board.beside(taken)):
        squares &= ~taken
    return squares


def tiring(chart):
    """Sharp at first and careless later, so that a game which is cut short flatters it."""
    return (density_targets if chart.fired.bit_count() < 20 else easy.targets)(chart)


def slow_starting(chart):
    return (easy.targets if chart.fired.bit_count() < 25 else density_targets)(chart)


def blind_checkerboard(chart):
    """It never asks whether a ship has room."""
    untried = chart.board.everywhere & ~chart.fired
    dark = untried & chart.board.dark if max(chart.afloat) > 1 else 0
    return dark or (easy.search(chart) if not chart.may_touch else untried)


FITTED = {
    "expert": by_rule(aiming.targets),
    "density": by_rule(density_targets),
    "by eye, 15%": partial(by_eye, 0.15),
    "by eye, 40%": partial(by_eye, 0.4),
    "normal": by_rule(normal.targets),
    "easy": by_rule(easy.targets),
    "density, with lapses": partial(lapsing, 0.3, density_targets),
}
HELD_OUT = {
    "hard": by_rule(hard.targets),
    "diagonals": searching(diagonals),
    "row by row": searching(partial(first_of_a_checkerboard, lambda row, column: (row, column))),
    "from the middle": searching(
        partial(first_of_a_checkerboard, lambda *at: sum((x - 4.5) ** 2 for x in at))
    ),
    "from the edge": searching(partial(first_of_a_checkerboard, lambda *at: -max(abs(x - 4.5) for x in at))),
    "into gaps": searching(far_from_the_rest),
    "poor finisher": searching(density_targets, easy.targets),
    "poor searcher": searching(easy.targets, density_targets),
    "tiring": by_rule(tiring),
    "slow starter": by_rule(slow_starting),
    "blind checkerboard": searching(blind_checkerboard, easy.targets),
    "easy, with lapses": partial(lapsing, 0.2, easy.targets),
}


def faulty(aim, finishing, share, chart, rng):
    """A version of a bot that fires that share of its finishing shots, or of the others, at random."""
    if bool(chart.hits) == finishing and rng.random() < share:
        return chart.board.everywhere & ~chart.fired
    return aim(chart, rng)


def game(rules, style, seed, fleet=random_layout):
    """Each shot against one fleet, with the chart that it was chosen from."""
    rng = Random(seed)
    calls = solitaire.calls(fleet(rules, rng), rules, lambda chart, size: [any_of(style(chart, rng), rng)])
    return [(chart, square) for chart, [square], _ in calls]
