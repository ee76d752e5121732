"""Hard's and Expert's fleets, placed to be harder to find than uniform ones, without NumPy or Numba."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from ai.counted_board import COUNTED_BOARD, POSITIONS
from core.board import Squares

_WITH_RING = {
    position: COUNTED_BOARD.with_ring(position) for positions in POSITIONS.values() for position in positions
}
_MOST_TRIES = 100_000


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
    lengths: tuple[int, ...],
    may_touch: bool,
    rng: Random,
    openings: Sequence[Squares] = (),
    care: Care | None = None,
) -> tuple[Squares, ...]:
    """The squares of each ship, in the order of `lengths`.

    Of a few uniform layouts of the longer ships, take the one that leaves the most open water,
    counting against it the ships that touch, since finding one of those gives away another.
    That leans to the edges, where shooters look last, without being a habit that one could count
    on. It also leaves the widest sea to the one-square ships, which then go anywhere.

    `openings` are the squares that the opponent fired at early, in each of some ended games. A ship
    that they would have found counts against its layout too.
    """
    if not POSITIONS.keys() >= set(lengths):
        raise ValueError(f"Ships are 1 to {max(POSITIONS)} squares long, not {lengths}.")
    candidates, touching_cost = care or CARE[may_touch]
    # Thousands of draws follow, and each from the system's secure source would be a system call.
    rng = Random(rng.getrandbits(256))

    tries = _WARY_CANDIDATES if openings else 1

    def found(ships: list[Squares]) -> float:
        return sum(bool(ship & opening) for opening in openings for ship in ships) / max(len(openings), 1)

    def exposure(ships: list[Squares]) -> float:
        occupied = sum(ships)
        touching = sum(_WITH_RING[ship] & occupied != ship for ship in ships)
        return (
            COUNTED_BOARD.with_ring(occupied).bit_count()
            + touching_cost * touching
            + _FOUND_COST * found(ships)
        )

    longer = [length for length in lengths if length > 1]
    large = min((_scatter(longer, 0, may_touch, rng) for _ in range(candidates * tries)), key=exposure)
    singles = [1] * lengths.count(1)
    small = min((_scatter(singles, sum(large), may_touch, rng) for _ in range(tries)), key=found)
    return tuple((large if length > 1 else small).pop(0) for length in lengths)


def _scatter(lengths: list[int], occupied: Squares, may_touch: bool, rng: Random) -> list[Squares]:
    """A uniform layout in the water left by `occupied`. Any clash discards the whole of it."""
    closed = occupied if may_touch else COUNTED_BOARD.with_ring(occupied)
    choices = [POSITIONS[length] for length in lengths]
    for _ in range(_MOST_TRIES):
        ships, blocked = [], closed
        for positions in choices:
            ship = positions[int(rng.random() * len(positions))]
            if ship & blocked:
                break
            ships.append(ship)
            blocked |= ship if may_touch else _WITH_RING[ship]
        else:
            return ships
    raise ValueError("This fleet is too large for the board.")
