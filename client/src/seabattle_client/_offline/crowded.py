"""Layouts on a board so crowded that ships put down at random would hardly ever all fit.

This is sequential Monte Carlo. Many layouts are built at once, a ship at a time. Each new ship goes to a
place drawn evenly from all the free places of all those layouts, so a layout with more room has more
descendants, as it has more completions. One finished layout is then mixed by Gibbs sampling: each ship is
lifted and put down again anywhere that it fits. The result is close to even, but not exactly so.
"""

from collections.abc import Mapping
from functools import lru_cache
from random import Random

from seabattle_client._board import Board, Position, nth_bit, positions
from seabattle_client._rulesets import Ruleset

# More layouts and attempts than the service uses, so that what it accepts can be played here too.
LAYOUTS = 64
ATTEMPTS = 16
SWEEPS = 10


def draw(rules: Ruleset, rng: Random) -> list[Position]:
    """In the order of `rules.fleet`, for rules that have a `known_layout`."""
    found = _search(rules, rng) or known_layout(rules)
    assert found is not None
    ships = list(found)
    for _ in range(SWEEPS):
        for index, ship in enumerate(ships):
            taken = 0
            for other in ships[:index] + ships[index + 1 :]:
                taken |= other.body if rules.touching else other.reach
            places = _places(rules.board, len(ship.squares))
            ships[index] = places.any_of(places.free(taken), rng)
    rng.shuffle(ships)
    # Ships of one length are told apart only by their names, which are dealt out here.
    lying = {
        kind.length: iter([way for way in ships if len(way.squares) == kind.length]) for kind in rules.ships
    }
    return [next(lying[kind.length]) for kind in rules.fleet]


@lru_cache
def known_layout(rules: Ruleset) -> tuple[Position, ...] | None:
    """The search is seeded, so the same rules always get the same answer."""
    return _search(rules, Random(0))


def _search(rules: Ruleset, rng: Random) -> tuple[Position, ...] | None:
    return next(filter(None, (_attempt(rules, rng) for _ in range(ATTEMPTS))), None)


def _attempt(rules: Ruleset, rng: Random) -> tuple[Position, ...] | None:
    layouts: list[tuple[tuple[Position, ...], int]] = [((), 0)]
    for length in sorted((kind.length for kind in rules.fleet), reverse=True):
        places = _places(rules.board, length)
        parents = [(ships, taken, places.free(taken)) for ships, taken in layouts]
        room = [free.bit_count() for *_, free in parents]
        if not any(room):
            return None
        layouts = []
        for ships, taken, free in rng.choices(parents, room, k=LAYOUTS):
            way = places.any_of(free, rng)
            layouts.append(((*ships, way), taken | (way.body if rules.touching else way.reach)))
    return layouts[0][0]


class _Places:
    """Sets of one length's positions as integers: a bit for each first square across, then for each down."""

    def __init__(self, board: Board, length: int) -> None:
        self._board, self._length, self._area = board, length, len(board.squares)
        self._by_bit: Mapping[int, Position] = {
            board.squares[way.squares[0]] + self._area * (way.direction == "down"): way
            for way in positions(board, length)
        }
        self._all = sum(1 << bit for bit in self._by_bit)

    def free(self, taken: int) -> int:
        across = down = 0
        for step in range(self._length):
            across |= taken >> step
            down |= taken >> step * self._board.columns
        return self._all & ~(across | down << self._area)

    def any_of(self, places: int, rng: Random) -> Position:
        return self._by_bit[nth_bit(places, rng.randrange(places.bit_count()))]


_places = lru_cache(_Places)
