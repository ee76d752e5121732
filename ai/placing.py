"""Hard's and Expert's fleets, placed to be harder to find than uniform ones, without NumPy or Numba."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from random import Random
from typing import NamedTuple

from ai.chart import Chart
from core.board import Board, Squares, positions

# About 5 ms. `ten_ship` needs a quarter of them against known openings.
_MOST_TRIES = 5_000


class Care(NamedTuple):
    """How many layouts to choose among, and how many squares of water a ship that touches another costs."""

    candidates: int
    touching_cost: int = 0


# By whether ships may touch. tests/bench/computer_placing.py is where they come from.
CARE = {True: Care(candidates=16, touching_cost=6), False: Care(candidates=20)}
# Against known openings: how many times more layouts to choose among, and how many squares of water it
# costs that they would all have found a ship. More of either would make the fleet easy to foresee.
_WARY_CANDIDATES = 4
_FOUND_COST = 16


def hide_fleet(
    empty: Chart,
    rng: Random,
    openings: Sequence[Squares] = (),
    care: Care | None = None,
) -> tuple[Squares, ...] | None:
    """The squares of each ship, in the order of `empty.afloat`. None if the board is too crowded to choose.

    Of a few uniform layouts of the longer ships, take the one that leaves the most open water,
    counting against it the ships that touch, since finding one of those gives away another.
    That leans to the edges, where shooters look last, without being a habit that one could count
    on. It also leaves the widest sea to the one-square ships, which then go anywhere.

    `openings` are the squares that the opponent fired at early, in each of some ended games. A ship
    that they would have found counts against its layout too.
    """
    board, lengths = empty.board, empty.afloat
    candidates, touching_cost = care or CARE[empty.may_touch]
    # Thousands of draws follow, and each from the system's secure source would be a system call.
    rng = Random(rng.getrandbits(256))

    tries = _WARY_CANDIDATES if openings else 1

    def found(ships: list[Squares]) -> float:
        return sum(bool(ship & opening) for opening in openings for ship in ships) / max(len(openings), 1)

    def exposure(ships: list[Squares]) -> float:
        occupied = sum(ships)
        touching = sum(_rings(board, ship.bit_count())[ship] & occupied != ship for ship in ships)
        return board.with_ring(occupied).bit_count() + touching_cost * touching + _FOUND_COST * found(ships)

    longer = [length for length in lengths if length > 1]
    large = min(islice(_scatter(empty, longer, 0, rng), candidates * tries), key=exposure, default=None)
    if large is None:
        return None
    singles = _scatter(empty, [1] * lengths.count(1), sum(large), rng)
    small = min(islice(singles, tries), key=found, default=None)
    return None if small is None else tuple((large if length > 1 else small).pop(0) for length in lengths)


def _scatter(empty: Chart, lengths: list[int], occupied: Squares, rng: Random) -> Iterator[list[Squares]]:
    """Uniform layouts in the water left by `occupied`. Any clash discards the whole of one."""
    board, may_touch = empty.board, empty.may_touch
    closed = occupied if may_touch else board.with_ring(occupied)
    choices = [(positions(board, length), _rings(board, length)) for length in lengths]
    for _ in range(_MOST_TRIES):
        ships, blocked = [], closed
        for lying, with_ring in choices:
            ship = lying[int(rng.random() * len(lying))]
            if ship & blocked:
                break
            ships.append(ship)
            blocked |= ship if may_touch else with_ring[ship]
        else:
            yield ships


@lru_cache(64)
def _rings(board: Board, length: int) -> dict[Squares, Squares]:
    return {ship: board.with_ring(ship) for ship in positions(board, length)}
