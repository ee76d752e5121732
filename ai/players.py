"""The computer players, by level. NumPy and Numba are loaded only when something needs exact counts."""

import logging
import multiprocessing
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from importlib import import_module
from random import Random

from ai import easy, normal
from ai.chart import Chart, ImpossibleChart
from ai.opponent import STRANGER, Opponent
from ai.skill.estimates import Choice, Model
from ai.thinker import Thinker
from core.board import Square, Squares, any_of

logger = logging.getLogger(__name__)

# A level is a function that gives the squares it likes best, and chance picks among them.
Aim = Callable[[Chart], Squares]

HARD_SECONDS = 5.0
_SQUARES_AT_FULL_EFFORT = 100

_thinker = Thinker()


def _or_normal(level: str, module: str, chart: Chart, *known: Opponent) -> Squares:
    try:
        # Outside the time limit: in a process that was not warmed up, this compiles the counters.
        player = import_module(module)
        targets: Squares = _thinker.think(lambda: player.targets(chart, *known), HARD_SECONDS)
        if not targets or targets & chart.fired:
            raise RuntimeError(f"{level} chose no square, or one already fired at: {targets:#x}.")
    except Exception:
        logger.exception("%s could not choose a square, so Normal takes this shot: %r", level, chart)
        return normal.targets(chart)
    return targets


def _expert(chart: Chart, opponent: Opponent = STRANGER) -> Squares:
    return _or_normal("Expert", "ai.expert.aiming", chart, opponent)


LEVELS: dict[str, Aim] = {
    "easy": easy.targets,
    "normal": normal.targets,
    "hard": partial(_or_normal, "Hard", "ai.hard"),
    "expert": _expert,
}


def choose_square(chart: Chart, level: str, rng: Random, opponent: Opponent = STRANGER) -> Square:
    """Only Expert minds who the opponent is."""
    if level not in LEVELS:
        raise ValueError(f"There is no level {level!r}. Choose from: {', '.join(LEVELS)}.")
    if not chart.afloat:
        raise ImpossibleChart("Every ship is sunk: there is nothing to fire at.")
    targets = _expert(chart, opponent) if level == "expert" else LEVELS[level](chart)
    if not targets:
        raise ImpossibleChart("The ships afloat fit nowhere on this chart.")
    return any_of(targets, rng)


def choose_salvo(
    chart: Chart, size: int, level: str, rng: Random, opponent: Opponent = STRANGER
) -> list[Square]:
    """Different squares, all chosen from this one chart."""
    if size == 1:
        return [choose_square(chart, level, rng, opponent)]
    if level in ("easy", "normal"):
        return (easy if level == "easy" else normal).salvo(chart, size, rng)  # type: ignore[no-any-return]
    try:
        player = import_module({"hard": "ai.hard", "expert": "ai.expert.aiming"}[level])
        known = [opponent] if level == "expert" else []
        squares: list[Square] = _thinker.think(lambda: player.salvo(chart, size, rng, *known), HARD_SECONDS)
    except Exception:
        logger.exception("%s could not choose a salvo, so Normal fires this one: %r", level.title(), chart)
        return normal.salvo(chart, size, rng)
    return squares


def quick_chances(chart: Chart) -> tuple[list[float], bool]:
    """As `chances`, but sampled where counting would be slow; and whether they are exact."""
    # A larger board has more shots to judge.
    effort = min(1, _SQUARES_AT_FULL_EFFORT / chart.board.area)
    found: tuple[list[float], bool] = import_module("ai.hard").chances(chart, effort=effort)
    return found


def chances(chart: Chart) -> list[float]:
    """The exact chance of a hit on each square, all layouts being equally likely; 0 where already fired."""
    exact: list[float] = import_module("ai.hard").chances(chart)[0]
    return exact


def judge_choices(shots: Sequence[tuple[Chart, Square]], model: Model) -> list[Choice | None]:
    """One player's shots in one game, in order. None for one that cannot be judged."""
    choices: list[Choice | None] = import_module("ai.skill.choices").judge(shots, model.weights)
    return choices


def compile_apart() -> None:
    """Fill Numba's cache from a passing process, since the compiler never gives back its 130 MB."""
    compiler = multiprocessing.get_context("fork").Process(target=import_module, args=["ai.expert.aiming"])
    compiler.start()
    compiler.join()


def warm_up(openings: Iterable[Chart]) -> None:
    """Compile Hard and Expert, or load them from Numba's cache, and work out these first shots."""
    for chart in openings:
        import_module("ai.hard").targets(chart)
        import_module("ai.expert.aiming").targets(chart)
