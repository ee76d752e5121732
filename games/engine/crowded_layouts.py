"""Nearly even layouts on a crowded board. docs/playing/house-rules.md says how nearly.

Putting each ship wherever it still fits would favour layouts in which the first ships leave little room.
So a crowd of layouts grows together, longest ship first. Before each ship the crowd is redrawn from itself,
each layout in proportion to the places that it has for that ship, which undoes most of the bias. One of
the finished layouts is then stirred: each ship in turn moves to any place that the others leave it.
"""

from functools import lru_cache
from random import Random
from typing import NamedTuple

from core.board import Board, Squares, any_of

Layout = tuple[Squares, ...]

_CROWD = 32
_STIRS = 12
# A crowd can come to a dead end. Rules are allowed if, of these seeded trials, enough do not.
_TRIALS, _ENOUGH = 8, 4
_MOST_CROWDS = 40


class Shape(NamedTuple):
    """All that a layout depends on."""

    board: Board
    lengths: tuple[int, ...]
    may_touch: bool


@lru_cache(1024)
def can_be_drawn(shape: Shape) -> bool:
    rng = Random(0)
    return sum(_grow(shape, rng) is not None for _ in range(_TRIALS)) >= _ENOUGH


def draw(shape: Shape, rng: Random) -> Layout:
    # Hundreds of draws follow, and each from the system's secure source would be a system call.
    rng = Random(rng.getrandbits(256))
    # In the end it starts from a layout that `can_be_drawn` found, so that it never fails.
    for source, crowds in ((rng, _MOST_CROWDS), (Random(0), _TRIALS)):
        for _ in range(crowds):
            if ships := _grow(shape, source):
                return _stirred(shape, ships, rng)
    raise ValueError("This fleet is too large for the board.")


def _grow(shape: Shape, rng: Random) -> Layout | None:
    """Longest ships first."""
    crowd: list[tuple[Layout, Squares]] = [((), 0)]
    for length in sorted(shape.lengths, reverse=True):
        places = [_places(shape.board, length, denied) for _, denied in crowd]
        if not any(places):
            return None
        kept = _in_proportion([some.bit_count() for some in places], rng)
        grown = [(*crowd[index], _any_ship(shape.board, length, places[index], rng)) for index in kept]
        crowd = [((*ships, ship), denied | _denied(shape, ship)) for ships, denied, ship in grown]
    return rng.choice(crowd)[0]


def _in_proportion(weights: list[int], rng: Random) -> list[int]:
    """A crowd of indices, each as often as its weight says, to within one."""
    total, kept = sum(weights), []
    point = rng.randrange(total)
    for index, weight in enumerate(weights):
        point -= weight * _CROWD
        while point < 0:
            kept.append(index)
            point += total
    return kept


def _stirred(shape: Shape, longest_first: Layout, rng: Random) -> Layout:
    """In the order of `shape.lengths`."""
    ships, denied = list(longest_first), [_denied(shape, ship) for ship in longest_first]
    for index in [*range(len(ships))] * _STIRS:
        denied[index] = others = 0
        for squares in denied:
            others |= squares
        length = ships[index].bit_count()
        ships[index] = _any_ship(shape.board, length, _places(shape.board, length, others), rng)
        denied[index] = _denied(shape, ships[index])
    rng.shuffle(ships)
    by_length = {length: [ship for ship in ships if ship.bit_count() == length] for length in shape.lengths}
    return tuple(by_length[length].pop() for length in shape.lengths)


def _places(board: Board, length: int, denied: Squares) -> int:
    """A bit for each square on which the ship could start across, and above those, down."""
    across, down = board.starts(length, board.everywhere & ~denied)
    return across if length == 1 else across | down << board.area


def _any_ship(board: Board, length: int, places: int, rng: Random) -> Squares:
    down, start = divmod(any_of(places, rng), board.area)
    step = board.columns if down else 1
    return ((1 << step * length) - 1) // ((1 << step) - 1) << start


def _denied(shape: Shape, ship: Squares) -> Squares:
    return ship if shape.may_touch else shape.board.with_ring(ship)
