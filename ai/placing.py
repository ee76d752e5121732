"""Hard's own fleet, placed to be harder to find than a uniform one. It needs neither NumPy nor Numba."""

from random import Random
from typing import NamedTuple

from ai.board import POSITIONS, Squares, with_ring

_WITH_RING = {position: with_ring(position) for positions in POSITIONS.values() for position in positions}
_MOST_TRIES = 100_000


class Care(NamedTuple):
    """How many layouts to choose among, and how many squares of water a ship that touches another costs."""

    candidates: int
    touching_cost: int = 0


# By whether ships may touch. tests/bench/computer_placing.py is where they come from.
CARE = {True: Care(candidates=16, touching_cost=6), False: Care(candidates=20)}


def hide_fleet(
    lengths: tuple[int, ...], may_touch: bool, rng: Random, care: Care | None = None
) -> tuple[Squares, ...]:
    """The squares of each ship, in the order of `lengths`.

    Of a few uniform layouts of the longer ships, take the one that leaves the most open water,
    counting against it the ships that touch, since finding one of those gives away another.
    That leans to the edges, where shooters look last, without being a habit that one could count
    on. It also leaves the widest sea to the one-square ships, which then go anywhere.
    """
    if not POSITIONS.keys() >= set(lengths):
        raise ValueError(f"Ships are 1 to {max(POSITIONS)} squares long, not {lengths}.")
    candidates, touching_cost = care or CARE[may_touch]
    # Thousands of draws follow, and each from the system's secure source would be a system call.
    rng = Random(rng.getrandbits(256))

    def exposure(ships: list[Squares]) -> int:
        occupied = sum(ships)
        touching = sum(_WITH_RING[ship] & occupied != ship for ship in ships)
        return with_ring(occupied).bit_count() + touching_cost * touching

    longer = [length for length in lengths if length > 1]
    large = min((_scatter(longer, 0, may_touch, rng) for _ in range(candidates)), key=exposure)
    small = _scatter([1] * lengths.count(1), sum(large), may_touch, rng)
    return tuple((large if length > 1 else small).pop(0) for length in lengths)


def _scatter(lengths: list[int], occupied: Squares, may_touch: bool, rng: Random) -> list[Squares]:
    """A uniform layout in the water left by `occupied`. Any clash discards the whole of it."""
    closed = occupied if may_touch else with_ring(occupied)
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
