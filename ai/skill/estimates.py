"""From the choices in some games to the shots that their player needs. It loads no NumPy."""

import json
from collections.abc import Sequence
from math import hypot, sqrt
from pathlib import Path
from statistics import NormalDist
from typing import Literal, NamedTuple

Part = Literal["all", "searching", "finishing"]

FEWEST_SHOTS = 10
# One game's error, in shots, is about the first plus the second times the root of the shots wasted.
_USUAL_ERROR, _ERROR_BY_WASTE = 1.1, 0.35
# That counts for as much as this many of the player's own games.
_GAMES_ASSUMED = 6
# The error that more games do not remove. The second is a share of the waste, in the part of a game not seen.
_METHOD_ERROR, _UNSEEN_ERROR = 0.2, 0.3
# Early on every square is about as good, so even someone who wastes nothing there may waste this later.
_UNSEEN_WASTE = 5
_Z_95 = NormalDist().inv_cdf(0.975)


class Model(NamedTuple):
    """For one ruleset. `par` is the shots of someone who wastes none, and `levels` has the computer's."""

    weights: list[float]
    hits: int
    squares: int
    par: dict[Part, float]
    levels: dict[str, dict[Part, float]]

    @property
    def misses(self) -> float:
        return self.par["all"] - self.hits


# tests/bench/skill_fit.py writes the file.
MODELS = {
    name: Model(**model)
    for name, model in json.loads(Path(__file__).with_name("models.json").read_text()).items()
}


class Choice(NamedTuple):
    """`miss` is the shot's chance of missing, and `progress` how far it should lower `misses_left`.

    It is `excused` if the chart points to a placing habit, against which other squares are right.
    """

    miss: float
    progress: float
    misses_left: float
    searching: bool
    excused: bool

    @property
    def waste(self) -> float:
        """In shots. It is 1 where no ship can be, and about 0 at the best square."""
        return self.miss - self.progress


class Measure(NamedTuple):
    """One player's game: the `share` of a mean game's progress that it made, and the shots wasted in that."""

    share: float
    searching: float
    finishing: float

    def waste(self, part: Part) -> float:
        return (part != "finishing") * self.searching + (part != "searching") * self.finishing


class Estimate(NamedTuple):
    """The truth is within `reach` of `shots`, 95 times in 100."""

    shots: float
    reach: float


def measure(choices: Sequence[Choice], model: Model) -> Measure | None:
    """None if there were too few to tell anything."""
    counted = [choice for choice in choices if not choice.excused]
    if len(counted) < FEWEST_SHOTS:
        return None
    return Measure(
        share=sum(choice.progress for choice in counted) / model.misses,
        searching=sum(choice.waste for choice in counted if choice.searching),
        finishing=sum(choice.waste for choice in counted if not choice.searching),
    )


def estimate(games: Sequence[Measure], model: Model, part: Part = "all") -> Estimate:
    """For one game or more."""
    # Someone who fires only where no ship can be makes no progress at all.
    seen = max(sum(game.share for game in games), 0.05)
    waste = min(sum(game.waste(part) for game in games) / seen, model.squares - model.par["all"])
    usual = _USUAL_ERROR + _ERROR_BY_WASTE * sqrt(max(waste, 0))
    own = sum((game.waste(part) - waste * game.share) ** 2 for game in games) * len(games) / seen
    freedom = _GAMES_ASSUMED + len(games) - 1
    by_chance = sqrt((_GAMES_ASSUMED * usual**2 + own * (len(games) > 1)) / freedom / seen)
    unseen = max(1 - seen / len(games), 0)
    by_method = hypot(_METHOD_ERROR, _UNSEEN_ERROR * unseen * (_UNSEEN_WASTE + max(waste, 0)))
    students_t = _Z_95 + (_Z_95**3 + _Z_95) / (4 * freedom)
    return Estimate(model.par[part] + waste, hypot(students_t * by_chance, _Z_95 * by_method))


def difference(one: Estimate, other: Estimate) -> Estimate:
    """How many more shots the first needs."""
    return Estimate(one.shots - other.shots, hypot(one.reach, other.reach))


def nearest_level(shots: float, model: Model, part: Part = "all") -> str:
    return min(model.levels, key=lambda level: abs(model.levels[level][part] - shots))
