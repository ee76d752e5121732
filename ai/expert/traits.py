"""What a shot is good for, besides its chance to hit: the traits by which Expert looks ahead.

Most shots go on finding the last small ship, so a miss is worth more if it fits a pattern that will
find that ship cheaply. Where ships keep a gap, a miss beside one is wasted, since sinking it clears
that square for nothing.
"""

from functools import lru_cache

import numpy as np
from numba import njit

from ai.counting.positions import Flags, Floats, Indices, Integers, Positions, flags_of
from core.board import each

TRAITS = (
    "chance",  # The logarithm of its chance to hit, beside the best square's.
    "unhit",  # Its chance to find a new ship.
    "shortest",  # Its chance to find the shortest ship, one-square ships aside.
    "single",  # Its chance to find a one-square ship.
    "claimed",  # The shortest ship's positions for which it is the best shot.
    "settled",  # The same, once the squares have competed for those positions for some rounds.
    "claimed_all",  # The positions of every length for which it is the best shot.
    "lattice",  # Whether it lies on the cheapest set of diagonals that must find the shortest ship.
    "beside",  # Its chance to be beside a longer ship.
    "beside_single",  # Its chance to be beside a one-square ship.
    "clears",  # The open water round the ship that it would find.
    "one_way",  # How sure it is of the direction of the ship that it would find.
    "sinks",  # Its chance to sink a wounded ship.
    "rim",
)
# Following a hit; then searching with no longer ship afloat, with one, with two or three, and with more.
STAGES = ("following", "singles", "last", "few", "many")

# A square is considered only if its chance is this share of the best. That bounds what a trait can cost.
LEAST_SHARE = 0.5

_TRAITS = len(TRAITS)
_ROUNDS = 8
_TINY = 1e-12


@lru_cache(8)
def surroundings(table: Positions) -> tuple[int, Flags, Integers, Indices, Integers]:
    """What `describe` needs to know of the board.

    That is its columns and its rim. Then for each position: its length, its squares followed by those
    round it, and how many those are in all.
    """
    board, squares = table.board, np.zeros((len(table), 3 * (table.kinds + 1)), np.uint32)
    reach = np.zeros(len(table), np.int64)
    for number, position in enumerate(table.all):
        near = [*each(position), *each(board.with_ring(position) ^ position)]
        squares[number, : len(near)], reach[number] = near, len(near)
    return board.columns, flags_of(board, board.rim).copy(), table.length, squares, reach


@njit(cache=True, error_model="numpy", fastmath=True)
def _claim(
    lengths: Integers, squares: Indices, positions: Integers, unhit: Floats, strength: Floats
) -> Floats:
    """Share each position among its squares, by the square of their strength."""
    claimed = np.zeros(len(strength))
    for position in positions:
        whole = _TINY * _TINY
        for along in range(lengths[position]):
            whole += strength[squares[position, along]] ** 2
        share = unhit[position] / whole
        for along in range(lengths[position]):
            square = squares[position, along]
            claimed[square] += share * strength[square] ** 2
    return claimed


@njit(
    "i8(i8, b1[::1], i8[::1], u4[:, ::1], i8[::1],"
    "f8[::1], f8[::1], b1[::1], i8[::1], i8, f8[:, ::1], b1[::1])",
    cache=True,
    nogil=True,
    error_model="numpy",
)
def describe(
    columns: int,
    rim: Flags,
    lengths: Integers,
    squares: Indices,
    reach: Integers,
    unhit: Floats,
    wounded: Floats,
    fired: Flags,
    ships: Integers,
    gap: int,
    traits: Floats,
    considered: Flags,
) -> int:
    """Fill in the squares to consider and their `TRAITS`, and return the index of the stage."""
    area, shortest, longer = len(rim), 0, 0
    for length in range(len(ships) - 1, 1, -1):
        if ships[length]:
            shortest, longer = length, longer + ships[length]

    sums = np.zeros((9, area))
    chance, new, short, single, beside = sums[0], sums[1], sums[2], sums[3], sums[4]
    beside_single, clears, across, sinks = sums[5], sums[6], sums[7], sums[8]
    # The positions in open water, longest first: those of the shortest ship are the last.
    live, count, first_short, following = np.zeros(len(lengths), np.int64), 0, 0, False
    for position in range(len(lengths)):
        length, mass = lengths[position], unhit[position]
        if wounded[position]:
            following, left = True, 0
            for along in range(length):
                left += not fired[squares[position, along]]
            for along in range(length):
                chance[squares[position, along]] += wounded[position]
                sinks[squares[position, along]] += wounded[position] * (left == 1)
        if mass:
            if length > 1:
                live[count] = position
                count += 1
                first_short += length > shortest
            for along in range(length):
                square = squares[position, along]
                chance[square] += mass
                new[square] += mass
                short[square] += mass * (length == shortest)
                single[square] += mass * (length == 1)
    for position in range(len(lengths)):
        length, mass = lengths[position], unhit[position] + wounded[position]
        if mass:
            water, ring = 0, beside if length > 1 else beside_single
            for at in range(length, reach[position]):
                ring[squares[position, at]] += mass
                water += new[squares[position, at]] > 0
            way = 0 if length == 1 else 1 if squares[position, 1] - squares[position, 0] == 1 else -1
            for along in range(length):
                clears[squares[position, along]] += mass * water
                across[squares[position, along]] += mass * way

    claimed = settled = _claim(lengths, squares, live[first_short:count], unhit, short)
    for _ in range(_ROUNDS // 2):
        settled = _claim(lengths, squares, live[first_short:count], unhit, settled)
    claimed_all = _claim(
        lengths, squares, live[:count], unhit, _claim(lengths, squares, live[:count], unhit, new)
    )

    if following and gap:
        # The wounded ship comes first, since sinking it clears the water round it.
        for square in range(area):
            chance[square] *= chance[square] > new[square]

    best = best_new = best_short = _TINY
    for square in range(area):
        best = max(best, chance[square] * (not fired[square]))
        best_new, best_short = max(best_new, new[square]), max(best_short, short[square])
    # Every nth diagonal, either way, finds a ship of length n. Fewer and fuller squares make a set cheaper.
    period = max(shortest, 1)
    cost, cheapest = np.zeros((2, len(ships))), np.inf
    for square in range(area):
        row, column = divmod(square, columns)
        price = np.sqrt(short[square] / best_short)
        cost[0, (row + column) % period] += price
        cost[1, (row + columns - column) % period] += price
    for diagonal in range(period):
        cheapest = min(cheapest, cost[0, diagonal], cost[1, diagonal])

    # While a ship is wounded there may be next to nothing left to find, which must not be scaled up.
    scale = max(best_new, best / 8)
    for square in range(area):
        considered[square] = not fired[square] and chance[square] >= LEAST_SHARE * best
        if considered[square]:
            row, column = divmod(square, columns)
            dearer = (
                min(cost[0, (row + column) % period], cost[1, (row + columns - column) % period]) - cheapest
            )
            values = (
                np.log(chance[square] / best),
                new[square] / scale * following,
                short[square] / scale,
                single[square] / scale,
                claimed[square] / scale,
                settled[square] / scale,
                claimed_all[square] / scale,
                np.exp(-2 * dearer) * short[square] / scale,
                beside[square],
                beside_single[square],
                clears[square] / chance[square] / 10,
                abs(across[square]) / chance[square],
                sinks[square],
                1.0 * rim[square],
            )
            for trait in range(_TRAITS):
                traits[square, trait] = values[trait]
    return 0 if following else 1 + min(longer, 1) + (longer > 1) + (longer > 3)
