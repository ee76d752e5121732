"""The computer players, by level. NumPy and Numba are loaded only when something needs exact counts."""

import logging
from collections.abc import Callable
from importlib import import_module
from random import Random

from ai import easy, normal
from ai.board import Square, Squares, any_of
from ai.chart import Chart, ImpossibleChart
from ai.thinker import Thinker

logger = logging.getLogger(__name__)

# A level is a function that gives the squares it likes best, and chance picks among them.
Aim = Callable[[Chart], Squares]

HARD_SECONDS = 5.0
# The empty charts that games start from, which are also the slowest to count.
OPENINGS = (
    Chart(0, 0, (), (5, 4, 3, 3, 2), may_touch=True),
    Chart(0, 0, (), (4, 3, 3, 2, 2, 2, 1, 1, 1, 1), may_touch=False),
)

_thinker = Thinker()


def _hard_or_normal(chart: Chart) -> Squares:
    try:
        # Outside the time limit: in a process that was not warmed up, this compiles the counters.
        hard = import_module("ai.hard")
        targets: Squares = _thinker.think(lambda: hard.targets(chart), HARD_SECONDS)
        if not targets or targets & chart.fired:
            raise RuntimeError(f"Hard chose no square, or one already fired at: {targets:#x}.")
    except Exception:
        logger.exception("Hard could not choose a square, so Normal takes this shot: %r", chart)
        return normal.targets(chart)
    return targets


LEVELS: dict[str, Aim] = {"easy": easy.targets, "normal": normal.targets, "hard": _hard_or_normal}


def choose_square(chart: Chart, level: str, rng: Random) -> Square:
    if level not in LEVELS:
        raise ValueError(f"There is no level {level!r}. Choose from: {', '.join(LEVELS)}.")
    if not chart.afloat:
        raise ImpossibleChart("Every ship is sunk: there is nothing to fire at.")
    targets = LEVELS[level](chart)
    if not targets:
        raise ImpossibleChart("The ships afloat fit nowhere on this chart.")
    return any_of(targets, rng)


def chances(chart: Chart) -> list[float]:
    """The exact chance of a hit on each square, all layouts being equally likely; 0 where already fired."""
    exact: list[float] = import_module("ai.hard").chances(chart)
    return exact


def warm_up() -> None:
    """Compile Hard's counters, or load them from Numba's cache, and work out its first shots."""
    for chart in OPENINGS:
        import_module("ai.hard").targets(chart)
