"""What Expert expects of an opponent's fleet, before the first shot.

It holds several theories of how they place ships. Each fleet that they revealed is put to the theories
as they stood before it, and trust moves to those that foresaw it. Some always returns to where it
started, so a player who changes their ways is not misjudged for long.
"""

from collections.abc import Iterable
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from ai import people
from ai.chart import Chart
from ai.counting.positions import Floats, Positions, positions_of
from ai.expert.estimate import estimate
from ai.expert.leanings import Favourites, Leaning
from ai.habits import ANYWHERE, Style, styles_on
from ai.opponent import MOST_FLEETS, Layout, Opponent
from ai.symmetry import images
from core.board import Squares

# The trust that the named habits start with, by whether ships may touch. It is more than Hard's,
# because a search pattern is slower to put a habit to the test than the likeliest square is.
PRIORS = {
    True: {
        "ring": 0.03,
        "edge": 0.04,
        "inner": 0.015,
        "apart": 0.04,
        "one_way": 0.01,
        "half": 0.008,
        "bunched": 0.004,
    },
    False: {"ring": 0.03, "edge": 0.02, "inner": 0.1, "one_way": 0.005, "half": 0.01, "bunched": 0.01},
}
# Of the trust that the named habits leave, the share for the model of people. A person may have shuffled.
PEOPLE = 0.75
# The trust that each theory from memory starts with.
REMEMBERED = {"same": 0.04, "turned": 0.04, "favourites": 0.02, "slight": 0.04, "strong": 0.02}
# Trust for the next game: as the last fleet left it, as fleets have lately left it, and as it started.
_LAST, _LATELY, _START = 0.6, 0.3, 0.1
# What a game counts for, beside the one after it.
_FADING = 0.9
_OPPONENTS_KEPT = 256


class Spread(NamedTuple):
    """A layout in this `style` has a chance of `scale` times the product of its ships' `weights`."""

    scale: float
    style: Style
    weights: Floats

    def chance(self, table: Positions, layout: Layout) -> float:
        if not self.style.admits(table.board, layout):
            return 0.0
        return self.scale * float(self.weights.take([table.numbers[ship] for ship in layout]).prod())


class Repeat(NamedTuple):
    """One whole layout, and its chance."""

    chance: float
    occupied: Squares
    ships: Layout


class Expectation(NamedTuple):
    """The chances of all its layouts add up to 1."""

    spreads: list[Spread]
    repeats: list[Repeat]


@lru_cache(_OPPONENTS_KEPT)
def expect(opponent: Opponent, empty: Chart) -> Expectation:
    """`empty` is a chart's `opening`."""
    fleets = [
        tuple(sorted(fleet))
        for fleet in opponent.fleets[-MOST_FLEETS:]
        if tuple(sorted(map(int.bit_count, fleet))) == empty.afloat
    ]
    trust = _first_trust(opponent.human, empty.may_touch)
    spreads = {name: _fixed_spreads(name, empty) for name in trust}
    repeats: dict[str, dict[Layout, float]] = {"same": {}, "turned": {}}
    if fleets:
        start = start_weights(positions_of(empty), opponent.human)
        trust = _learn(fleets, empty, start, trust, spreads, repeats)
    return Expectation(
        [one._replace(scale=one.scale * trust[name]) for name, some in spreads.items() for one in some],
        [
            Repeat(trust[name] * chance, sum(layout), layout)
            for name, chances in repeats.items()
            for layout, chance in chances.items()
        ],
    )


def _first_trust(human: bool, may_touch: bool) -> dict[str, float]:
    habits = PRIORS[may_touch]
    rest = 1 - sum(habits.values())
    if human:
        return habits | {"uniform": rest * (1 - PEOPLE), "people": rest * PEOPLE}
    return habits | {"uniform": rest}


@lru_cache(16)
def start_weights(table: Positions, human: bool) -> Floats:
    return np.array([people.ship_weight(table.board, ship) if human else 1.0 for ship in table.all])


@lru_cache(128)
def _fixed_spreads(name: str, empty: Chart) -> list[Spread]:
    table, spreads = positions_of(empty), []
    styles = (ANYWHERE,) if name == "people" else styles_on(empty.board)[name]
    for style in styles:
        weights = start_weights(table, name == "people") * table.suiting(style)
        # On some boards a style leaves the fleet no room.
        if (total := estimate(empty, weights, style.apart or not empty.may_touch).total) >= 1:
            spreads.append(Spread(1 / total / len(styles), style, weights))
    return spreads


def _learn(
    fleets: list[Layout],
    empty: Chart,
    start: Floats,
    first: dict[str, float],
    spreads: dict[str, list[Spread]],
    repeats: dict[str, dict[Layout, float]],
) -> dict[str, float]:
    """Add the theories from memory to `spreads` and `repeats`, and return the trust in every theory."""
    table = positions_of(empty)
    learners: dict[str, Favourites | Leaning] = {
        "favourites": Favourites(table, start),
        "slight": Leaning(table, start, boldness=0.4),
        "strong": Leaning(table, start, boldness=1.2),
    }
    names = [*first, *REMEMBERED]
    left = 1 - sum(REMEMBERED.values())
    trust = lately = at_first = np.array([*(left * share for share in first.values()), *REMEMBERED.values()])
    expected = dict.fromkeys(learners, estimate(empty, start, not empty.may_touch).unhit)
    for played, fleet in enumerate(fleets):
        if played:
            foresaw = trust * [
                repeats[name].get(fleet, 0)
                if name in repeats
                else sum(s.chance(table, fleet) for s in spreads[name])
                for name in names
            ]
            last = foresaw / foresaw.sum()
            lately = _FADING * lately + (1 - _FADING) * last
            trust = _LAST * last + _LATELY * lately + _START * at_first

        newest = (1 - _FADING) / (1 - _FADING ** (played + 1))
        repeats["same"] = _with(repeats["same"], [fleet], newest)
        turned = zip(*map(partial(images, empty.board), fleet), strict=True)
        repeats["turned"] = _with(repeats["turned"], turned, newest)
        seen = np.zeros(len(table))
        seen[[table.numbers[ship] for ship in fleet]] = 1
        for name, learner in learners.items():
            learner.learn(seen, expected[name])
            total, expected[name], _ = estimate(empty, learner.weights, not empty.may_touch)
            spreads[name] = [Spread(1 / total, ANYWHERE, learner.weights)]
    return dict(zip(names, trust.tolist(), strict=True))


def _with(chances: dict[Layout, float], layouts: Iterable[Layout], share: float) -> dict[Layout, float]:
    """These chances, with `share` of the whole moved to these layouts."""
    added = [tuple(sorted(layout)) for layout in layouts]
    chances = {layout: chance * (1 - share) for layout, chance in chances.items()}
    for layout in added:
        chances[layout] = chances.get(layout, 0) + share / len(added)
    return chances
