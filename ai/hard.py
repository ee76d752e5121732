"""Hard fires where a ship is most likely, over every layout that is still possible.

It does not take all layouts to be equally likely. By Bayes' rule each placing habit weighs its
prior times the share of its layouts that fit the chart, so a habit that the shots bear out takes over.
"""

from functools import cache, lru_cache

import numpy as np

from ai.chart import Chart, ImpossibleChart
from ai.counting.layouts import count
from ai.counting.positions import ALL, Floats, by_square, flags_of, likeliest
from ai.habits import HABITS, Style
from ai.symmetry import standard_form
from core.board import Squares

# Habits and their priors. What is left of 1 goes to uniform placing.
Priors = tuple[tuple[str, float], ...]

# By whether ships may touch. tests/bench/computer_priors.py is where they come from.
PRIORS: dict[bool, Priors] = {
    True: (
        ("ring", 0.008),
        ("edge", 0.03),
        ("inner", 0.01),
        ("apart", 0.03),
        ("one_way", 0.01),
        ("half", 0.005),
        ("bunched", 0.003),
    ),
    False: (("ring", 0.02), ("inner", 0.02), ("half", 0.01), ("bunched", 0.01)),
}

# Charts from before the second sinking are slow to count and recur from game to game. Later ones are
# quick and seldom recur, and would only push those out. Each one kept takes about 1.5 KB.
_MOST_SUNK_TO_KEEP = 1
_CHARTS_KEPT = 30_000


def targets(chart: Chart, priors: Priors | None = None) -> Squares:
    return likeliest(_chances(chart, PRIORS[chart.may_touch] if priors is None else priors), chart.fired)


def chances(chart: Chart, priors: Priors = ()) -> list[float]:
    """The chance of a hit on each square. With no priors, all layouts are equally likely."""
    return list(np.where(flags_of(chart.fired), 0.0, _chances(chart, priors)).tolist())


def _chances(chart: Chart, priors: Priors) -> Floats:
    if len(chart.sunk) > _MOST_SUNK_TO_KEEP:
        return _weigh(chart, priors)
    standard, symmetry = standard_form(chart)
    return _weigh_and_keep(standard, priors).take(symmetry)


def _weigh(chart: Chart, priors: Priors) -> Floats:
    """The chance that each square has a ship afloat on it."""
    fleet = tuple(sorted((*chart.afloat, *map(int.bit_count, chart.sunk))))
    total, by_position = 0.0, np.zeros(len(ALL))
    for style, weight in _layout_weights(fleet, chart.may_touch, priors):
        if style.admits(chart.sunk):
            layouts = count(chart, style)
            total += weight * layouts.total
            by_position += weight * layouts.by_position
    if not total:
        raise ImpossibleChart("The ships afloat fit nowhere on this chart.")
    return by_square(by_position) / total


_weigh_and_keep = lru_cache(_CHARTS_KEPT)(_weigh)


@cache
def _layout_weights(fleet: tuple[int, ...], may_touch: bool, priors: Priors) -> list[tuple[Style, float]]:
    """How likely one layout of each style is before any shot, up to a common factor."""
    if not priors:
        # A weight of 1 leaves the counts whole, so that a certain hit has a chance of exactly 1.
        return [(style, 1.0) for style in HABITS["uniform"]]
    empty = Chart(0, 0, (), fleet, may_touch)
    return [
        (style, prior / len(HABITS[habit]) / layouts)
        for habit, prior in (("uniform", 1 - sum(prior for _, prior in priors)), *priors)
        for style in HABITS[habit]
        if (layouts := count(empty, style).total)
    ]
