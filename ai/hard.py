"""Hard fires where a ship is most likely, over every layout that is still possible.

It does not take all layouts to be equally likely. By Bayes' rule each placing habit weighs its
prior times the share of its layouts that fit the chart, so a habit that the shots bear out takes over.

Where the layouts are too many to count quickly, it samples them, and takes them all to be equally likely.
"""

from functools import lru_cache
from math import inf
from random import Random
from typing import NamedTuple

import numpy as np

from ai.chart import Chart, ImpossibleChart
from ai.counting.layouts import TooSlow, count, estimate
from ai.counting.positions import Floats, flags_of, likeliest, positions_of
from ai.habits import ANYWHERE, Style, styles_on
from ai.salvos import spread
from ai.symmetry import standard_form
from core.board import Square, Squares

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
_LARGEST_BOARD_TO_KEEP = 128
_CHARTS_KEPT = 30_000
# Chances that differ by less than this share are as good as equal: if sampled, and if counted.
_NOISE, _ROUNDING = 0.01, 1e-9


class Chances(NamedTuple):
    """Of a ship afloat on each square."""

    odds: Floats
    exact: bool


def targets(chart: Chart, priors: Priors | None = None) -> Squares:
    odds, exact = _by_square(chart, PRIORS[chart.may_touch] if priors is None else priors, 1)
    return likeliest(chart, odds, _ROUNDING if exact else _NOISE)


def salvo(chart: Chart, size: int, rng: Random) -> list[Square]:
    total, by_position, exact = weigh(chart, PRIORS[chart.may_touch], 1)
    return spread(chart, by_position / total, size, rng, _ROUNDING if exact else _NOISE)


def chances(chart: Chart, priors: Priors = (), effort: float = inf) -> tuple[list[float], bool]:
    """The chance of a hit on each square, and whether it is exact. With no priors, layouts are all alike."""
    odds, exact = _by_square(chart, priors, effort)
    return np.where(flags_of(chart.board, chart.fired), 0.0, np.minimum(odds, 1)).tolist(), exact


def _by_square(chart: Chart, priors: Priors, effort: float) -> Chances:
    if chart.named or len(chart.sunk) > _MOST_SUNK_TO_KEEP or chart.board.area > _LARGEST_BOARD_TO_KEEP:
        return _add_up(chart, priors, effort)
    standard, symmetry = standard_form(chart)
    odds, exact = _add_up_and_keep(standard, priors, effort)
    return Chances(odds.take(symmetry), exact)


def _add_up(chart: Chart, priors: Priors, effort: float) -> Chances:
    total, by_position, exact = weigh(chart, priors, effort)
    return Chances(positions_of(chart).by_square(by_position) / total, exact)


_add_up_and_keep = lru_cache(_CHARTS_KEPT)(_add_up)


def weigh(chart: Chart, priors: Priors, effort: float) -> tuple[float, Floats, bool]:
    """The weight of the layouts that fit, that of those which use each position, and whether it is exact."""
    total, by_position, exact = 0.0, np.zeros(len(positions_of(chart))), not _names_mislead(chart)
    try:
        for style, weight in _layout_weights(chart.opening, priors):
            if style.admits(chart.board, chart.sunk):
                layouts = (count if chart.fired else _count_and_keep)(chart, style, effort)
                total += weight * layouts.total
                by_position += weight * layouts.by_position
    except TooSlow:
        by_position, exact = estimate(chart, effort), False
        total = float(by_position.any())
    if not total:
        raise ImpossibleChart("The ships afloat fit nowhere on this chart.")
    return total, by_position, exact


def _names_mislead(chart: Chart) -> bool:
    """The counters know a ship by its length, which is inexact if a name's several ships share theirs."""
    return any(1 < afloat < chart.afloat.count(length) for _, length, afloat in chart.named)


_count_and_keep = lru_cache(256)(count)


@lru_cache(256)
def _layout_weights(empty: Chart, priors: Priors) -> list[tuple[Style, float]]:
    """How likely one layout of each style is before any shot, up to a common factor."""
    # A weight of 1 leaves the counts whole, so that a certain hit has a chance of exactly 1.
    uniform = [(ANYWHERE, 1.0)]
    if not priors:
        return uniform
    styles = styles_on(empty.board)
    try:
        return [
            (style, prior / len(styles[habit]) / layouts)
            for habit, prior in (("uniform", 1 - sum(prior for _, prior in priors)), *priors)
            for style in styles[habit]
            if (layouts := _count_and_keep(empty, style, 1).total)
        ]
    except TooSlow:
        return uniform
