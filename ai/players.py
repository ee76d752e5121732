"""The computer players, by level."""

from collections.abc import Callable
from random import Random

from ai import easy, normal
from ai.board import Square, Squares, any_of
from ai.chart import Chart, ImpossibleChart

# A level is a function that gives the squares it likes best, and chance picks among them.
Aim = Callable[[Chart], Squares]

LEVELS: dict[str, Aim] = {"easy": easy.targets, "normal": normal.targets}


def choose_square(chart: Chart, level: str, rng: Random) -> Square:
    if level not in LEVELS:
        raise ValueError(f"There is no level {level!r}. Choose from: {', '.join(LEVELS)}.")
    if not chart.afloat:
        raise ImpossibleChart("Every ship is sunk: there is nothing to fire at.")
    targets = LEVELS[level](chart)
    if not targets:
        raise ImpossibleChart("The ships afloat fit nowhere on this chart.")
    return any_of(targets, rng)
