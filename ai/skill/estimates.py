"""From the choices in some games to the shots that their player needs. It loads no NumPy."""

import json
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from math import hypot, sqrt
from pathlib import Path
from statistics import NormalDist
from typing import Literal, NamedTuple

Part = Literal["all", "searching", "finishing"]

FEWEST_SHOTS = 10
SHOTS_A_STRETCH = 10
# No shot stands for more than this many, or one long game would decide everything.
_HEAVIEST = 4
# One game's error, in shots, is about the first plus the second times the root of the shots wasted.
_USUAL_ERROR, _ERROR_BY_WASTE = 1.1, 0.35
# That counts for as much as this many of the player's own games.
_GAMES_ASSUMED = 6
# The error that more games do not remove. The second is a share of the waste, in the part of a game not seen.
# More than a whole game's progress means fleets that were not random, which errs as much.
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

    It is `excused`, and so wastes nothing, if it was right against a placing habit that the chart points to.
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


class Stretch(NamedTuple):
    """Some shots: the `share` of a mean game's progress that they made, and what they wasted."""

    share: float
    searching: float
    finishing: float


class Measure(NamedTuple):
    """One player's game, `SHOTS_A_STRETCH` at a time. It was `cut_short` unless they sank the fleet."""

    shots: int
    cut_short: bool
    stretches: list[Stretch]

    def flat(self) -> list[float]:
        return [self.shots, self.cut_short, *chain.from_iterable(self.stretches)]

    @classmethod
    def from_flat(cls, figures: Sequence[float]) -> "Measure":
        stretches = [Stretch(*figures[first : first + 3]) for first in range(2, len(figures), 3)]
        return cls(int(figures[0]), bool(figures[1]), stretches)


class Estimate(NamedTuple):
    """The truth is within `reach` of `shots`, 95 times in 100. `unseen` is the part that no game showed."""

    shots: float
    reach: float
    unseen: float = 0


def measure(choices: Sequence[Choice], model: Model, *, cut_short: bool) -> Measure | None:
    """None if there were too few to tell anything."""

    def stretch(some: Sequence[Choice]) -> Stretch:
        return Stretch(
            share=sum(choice.progress for choice in some) / model.misses,
            searching=sum(choice.waste for choice in some if choice.searching),
            finishing=sum(choice.waste for choice in some if not choice.searching),
        )

    firsts = range(0, len(choices), SHOTS_A_STRETCH)
    stretches = [stretch(choices[first : first + SHOTS_A_STRETCH]) for first in firsts]
    return Measure(len(choices), cut_short, stretches) if len(choices) >= FEWEST_SHOTS else None


def _made_whole(games: Sequence[Measure], part: Part) -> list[tuple[float, float]]:
    """Each game's share and waste. Its late shots stand in for those of the games that were cut short sooner.

    A shot's weight is one over Kaplan and Meier's estimate of the chance that a game lasts until it.
    """
    ended, cut = (
        Counter(game.shots for game in games),
        Counter(game.shots for game in games if game.cut_short),
    )
    weights, lasting, going = [], 1.0, len(games)
    for shots in range(1, max(ended) + 1):
        weights.append(1 / max(lasting, 1 / _HEAVIEST))
        lasting *= 1 - cut[shots] / going
        going -= ended[shots]
    whole = []
    for game in games:
        share = waste = 0.0
        for first, each in zip(range(0, game.shots, SHOTS_A_STRETCH), game.stretches, strict=True):
            weight = weights[(first + min(first + SHOTS_A_STRETCH, game.shots)) // 2]
            share += weight * each.share
            waste += weight * (
                (part != "finishing") * each.searching + (part != "searching") * each.finishing
            )
        whole.append((share, waste))
    return whole


def estimate(games: Sequence[Measure], model: Model, part: Part = "all") -> Estimate:
    """For one game or more."""
    whole = _made_whole(games, part)
    # Someone who fires only where no ship can be makes no progress at all.
    seen = max(sum(share for share, _ in whole), 0.05)
    waste = min(sum(wasted for _, wasted in whole) / seen, model.squares - model.par["all"])
    usual = _USUAL_ERROR + _ERROR_BY_WASTE * sqrt(max(waste, 0))
    own = sum((wasted - waste * share) ** 2 for share, wasted in whole) * len(games) / seen
    freedom = _GAMES_ASSUMED + len(games) - 1
    by_chance = sqrt((_GAMES_ASSUMED * usual**2 + own * (len(games) > 1)) / freedom / seen)
    unseen = _Z_95 * _UNSEEN_ERROR * abs(1 - seen / len(games)) * (_UNSEEN_WASTE + max(waste, 0))
    students_t = _Z_95 + (_Z_95**3 + _Z_95) / (4 * freedom)
    reach = hypot(students_t * by_chance, _Z_95 * _METHOD_ERROR, unseen)
    return Estimate(model.par[part] + waste, reach, unseen)


def difference(one: Estimate, other: Estimate) -> Estimate:
    """How many more shots the first needs. A bot's versions are taken to be alike in what was not seen."""
    return Estimate(
        one.shots - other.shots, sqrt(one.reach**2 + other.reach**2 - 2 * one.unseen * other.unseen)
    )


def nearest_level(shots: float, model: Model, part: Part = "all") -> str:
    return min(model.levels, key=lambda level: abs(model.levels[level][part] - shots))
