"""Where the ships afloat lie, when some positions are likelier than others.

The exact counters take no weights, and up to a second. This takes about 0.1 ms, by belief
propagation: each ship tells each other how likely it is to leave a position clear, leaving out what
that ship told it. All are first taken to lie off the open hits. Every way to cover the hits is then
listed, and weighed by taking its ships out of the open water and putting them there.

The kernels share this file because Numba's cache misses a change to a callee in another one.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from ai.chart import Chart
from ai.counted_board import AREA, LENGTHS, SIZE
from ai.counting.branching import rectangles
from ai.counting.positions import (
    ALL,
    BODY,
    BODY_AND_RING,
    FIRST_SQUARE,
    LAST_SQUARE,
    LENGTH,
    Floats,
    Indices,
    Integers,
    halves,
)

_POSITIONS = len(ALL)
_KINDS = LENGTHS.stop
# Stands in for 0, so that what is possible is never ruled out by an estimate, and nothing divides by 0.
_TINY = 1e-9
# By whether ships keep a gap. More rounds change a chance by less than the method's own error.
_ROUNDS = (2, 3)

# Ships of one length are summed on two grids, across and down, each with a margin of zeros.
_SIDE = SIZE + 1
_CELLS = 2 * _SIDE * _SIDE
_TOP, _LEFT = np.divmod(FIRST_SQUARE, SIZE)
_BOTTOM, _RIGHT = np.divmod(LAST_SQUARE, SIZE)
_CELL = (((_BOTTOM > _TOP) * _SIDE + _TOP + 1) * _SIDE + _LEFT + 1).astype(np.uint32)


def _corners(gap: int, length: int) -> Indices:
    """The ships of this length that clash with a position start in one rectangle of each grid."""
    corners = []
    for grid, (height, width) in enumerate(((1, length), (length, 1))):
        rows = np.clip([_TOP - gap - height + 1, _BOTTOM + gap + 1], 0, SIZE)
        columns = np.clip([_LEFT - gap - width + 1, _RIGHT + gap + 1], 0, SIZE)
        corners += [(grid * _SIDE + row) * _SIDE + column for row in rows for column in columns]
    return np.array(corners, np.uint32).T


_CORNERS = np.array([[_corners(gap, length) for length in range(_KINDS)] for gap in (0, 1)])
_CLAIM = np.array([BODY, BODY_AND_RING])

# The marks of `ai.counting.branching`: one for each square, side and corner.
_MARKS = (2 * SIZE + 1) ** 2
_MARKS_OF, _BEGINS = rectangles(outline=1)
_LEAST_FREE = 0.05


class Estimate(NamedTuple):
    """`total` is the weight of the layouts that fit. The others are the chance of a ship in each position."""

    total: float
    unhit: Floats
    wounded: Floats


def estimate(chart: Chart, weights: Floats, apart: bool) -> Estimate:
    """A layout weighs the product of its ships' `weights`, which must be 0 where the chart allows none."""
    unhit, wounded = np.zeros((2, _POSITIONS))
    ships = np.bincount(chart.afloat, minlength=_KINDS)
    total = propagate(weights, ships, *halves(chart.hits), int(apart), unhit, wounded)
    return Estimate(total, unhit, wounded)


@njit(cache=True, error_model="numpy", fastmath=True)
def _tell(
    places: Indices,
    sizes: Integers,
    teller: int,
    hearer: int,
    belief: Floats,
    clear: Floats,
    corners: Indices,
    grid: Floats,
) -> float:
    """Set `clear[teller]` for the hearer's positions, and return the chance that the two do not clash."""
    for cell in range(_CELLS):
        grid[cell] = 0
    whole = unheard = _TINY
    for place in range(sizes[teller, 0]):
        position = places[teller, place]
        share = belief[position] / clear[hearer, position]
        grid[_CELL[position]] = share
        whole += belief[position]
        unheard += share
    for row in range(2 * _SIDE):
        if row % _SIDE:
            run = 0.0
            for cell in range(np.uint64(row * _SIDE), np.uint64((row + 1) * _SIDE)):
                run += grid[cell]
                grid[cell] = grid[cell - np.uint64(_SIDE)] + run
    for place in range(sizes[hearer, 1]):
        position = places[hearer, place]
        clash = 0.0
        for at in (0, 4):
            clash += grid[corners[position, at]] - grid[corners[position, at + 1]]
            clash += grid[corners[position, at + 3]] - grid[corners[position, at + 2]]
        now = max(1 - clash / unheard, _TINY)
        belief[position] *= now / clear[teller, position]
        clear[teller, position] = now
    return whole / unheard


@njit(cache=True, error_model="numpy", fastmath=True)
def _crowd(
    places: Indices, sizes: Integers, ships: Integers, hearer: int, cover: Floats, crowding: Floats
) -> None:
    """Set `crowding` for the hearer's positions: a factor for the clashes of three ships at once.

    Pairs alone suppose that two ships may both be on one mark, and so leave more marks free than
    there are. Where ships keep a gap, that misjudges a square's chance by up to a fifth.
    """
    for mark in range(_MARKS):
        together = separately = 1.0
        for length in range(1, _KINDS):
            for _ship in range(ships[length] - (length == hearer)):
                together -= cover[length, mark]
                separately *= max(1 - cover[length, mark], _LEAST_FREE)
        together = max(together, _LEAST_FREE)
        # No ship has length 0, so that row is spare. Odd marks are sides, which count against.
        cover[0, mark] = separately / together if mark % 2 else together / separately
    for place in range(sizes[hearer, 1]):
        position, factor = places[hearer, place], 1.0
        for at in range(_BEGINS[position], _BEGINS[position + 1]):
            factor *= cover[0, _MARKS_OF[at]]
        crowding[position] = factor


@njit(cache=True, error_model="numpy")
def _cover(
    places: Indices,
    sizes: Integers,
    ships: Integers,
    top_hits: int,
    bottom_hits: int,
    claim: Integers,
    belief: Floats,
    clear: Floats,
    fit: Floats,
    wounded: Floats,
) -> float:
    """Add to `wounded` the weight of each way to cover the hits, and return their sum."""
    options, count = np.zeros(_POSITIONS, np.int64), 0
    for length in range(_KINDS):
        for place in range(sizes[length, 0], sizes[length, 1]):
            options[count] = places[length, place]
            count += 1
    # For each depth: the option taken, and the squares claimed before it.
    stack, weight = np.zeros((AREA, 3), np.int64), np.zeros(AREA)
    weight[0], total, depth, option = 1, 0.0, 0, 0
    while depth >= 0:
        top, bottom = stack[depth, 1], stack[depth, 2]
        bare_top, bare_bottom = top_hits & ~top, bottom_hits & ~bottom
        if not bare_top | bare_bottom:
            total += weight[depth]
            for level in range(depth):
                wounded[options[stack[level, 0]]] += weight[depth]
            option = count
        # Keep only the first bare hit.
        bare_top, bare_bottom = bare_top & -bare_top, 0 if bare_top else bare_bottom & -bare_bottom
        while option < count:
            on_top, on_bottom = BODY[0, options[option]], BODY[1, options[option]]
            if on_top & bare_top | on_bottom & bare_bottom and not on_top & top | on_bottom & bottom:
                break
            option += 1
        if option == count:
            depth -= 1
            option = stack[depth, 0] + 1
            continue
        position = options[option]
        length = LENGTH[position]
        spare, more = ships[length], belief[position]
        for level in range(depth):
            # These two are no longer in open water, so what they told each other is taken back.
            other = options[stack[level, 0]]
            spare -= LENGTH[other] == length
            more *= fit[length, LENGTH[other]] / clear[LENGTH[other], position] / clear[length, other]
        if spare:
            stack[depth, 0] = option
            depth, option = depth + 1, 0
            stack[depth, 1], stack[depth, 2] = top | claim[0, position], bottom | claim[1, position]
            weight[depth] = weight[depth - 1] * spare * more
        else:
            option += 1
    return total


@njit("f8(f8[::1], i8[::1], i8, i8, i8, f8[::1], f8[::1])", cache=True, nogil=True, error_model="numpy")
def propagate(
    weights: Floats,
    ships: Integers,
    top_hits: int,
    bottom_hits: int,
    gap: int,
    unhit: Floats,
    wounded: Floats,
) -> float:
    """`estimate`, for compiled callers. `ships` is how many there are of each length."""
    # Each length's positions: as far as sizes[length, 0] off the hits, then to sizes[length, 1] on them.
    places, sizes = np.zeros((_KINDS, 2 * AREA), np.uint32), np.zeros((_KINDS, 2), np.int64)
    for on_hits in range(2):
        for position in range(_POSITIONS):
            length = LENGTH[position]
            if weights[position] and ships[length]:
                meets = BODY[0, position] & top_hits | BODY[1, position] & bottom_hits
                if (meets != 0) == on_hits:
                    places[length, sizes[length, 1]] = position
                    sizes[length, 0] += 1 - on_hits
                    sizes[length, 1] += 1

    # clear[length, position]: the chance that a ship of that length leaves the position clear.
    # cover[length, mark]: the chance that it is on the mark. fit: the chance that two do not clash.
    clear, cover, fit = np.zeros((_KINDS, _POSITIONS)), np.zeros((_KINDS, _MARKS)), np.zeros((_KINDS, _KINDS))
    belief, crowding = np.zeros(_POSITIONS), np.zeros(_POSITIONS)
    grid, room = np.zeros(_CELLS), np.zeros(_KINDS)
    for position in range(_POSITIONS):
        belief[position], crowding[position] = weights[position], 1
        for length in range(_KINDS):
            clear[length, position] = 1
    for turn in range(_ROUNDS[gap]):
        for hearer in range(1, _KINDS):
            if not ships[hearer]:
                continue
            if gap and turn:
                _crowd(places, sizes, ships, hearer, cover, crowding)
            for teller in range(1, _KINDS):
                if ships[teller] > (teller == hearer):
                    corners = _CORNERS[gap, teller]
                    fit[teller, hearer] = _tell(places, sizes, teller, hearer, belief, clear, corners, grid)
            room[hearer] = _TINY
            for place in range(sizes[hearer, 1]):
                position = places[hearer, place]
                weight = weights[position] * crowding[position]
                for teller in range(1, _KINDS):
                    for _ship in range(ships[teller] - (teller == hearer)):
                        weight *= clear[teller, position]
                belief[position] = weight
                room[hearer] += weight * (place < sizes[hearer, 0])
            if gap:
                for mark in range(_MARKS):
                    cover[hearer, mark] = 0
                for place in range(sizes[hearer, 0]):
                    position = places[hearer, place]
                    share = belief[position] / room[hearer]
                    for at in range(_BEGINS[position], _BEGINS[position + 1]):
                        cover[hearer, _MARKS_OF[at]] += share

    # Bethe's formula: each ship's room, with clashes counted once, not for each of their two or three ships.
    total = 1.0
    for length in range(1, _KINDS):
        crowded = 0.0
        for place in range(sizes[length, 1]):
            position = places[length, place]
            belief[position] /= room[length]
            if gap and place < sizes[length, 0]:
                crowded += belief[position] * np.log(crowding[position])
        total *= np.exp(-2 / 3 * ships[length] * crowded)
        for other in range(length, _KINDS):
            # Of the two, the shorter spoke last of all to the longer.
            fit[other, length] = fit[length, other]
        for ship in range(ships[length]):
            total *= room[length] / (ship + 1)
            for other in range(1, length + 1):
                for _ship in range(ship if other == length else ships[other]):
                    total /= fit[length, other]
    covers = _cover(places, sizes, ships, top_hits, bottom_hits, _CLAIM[gap], belief, clear, fit, wounded)
    if not covers:
        return 0.0

    # The ships that are not wounded share the open water, and keep off those that are.
    taken = np.zeros(AREA)
    for length in range(1, _KINDS):
        room[length] = ships[length]
        for place in range(sizes[length, 0], sizes[length, 1]):
            position = places[length, place]
            wounded[position] /= covers
            room[length] -= wounded[position]
            for row in range(max(_TOP[position] - gap, 0), min(_BOTTOM[position] + gap + 1, SIZE)):
                for column in range(max(_LEFT[position] - gap, 0), min(_RIGHT[position] + gap + 1, SIZE)):
                    taken[row * SIZE + column] += wounded[position]
    for length in range(1, _KINDS):
        whole = _TINY * _TINY
        for place in range(sizes[length, 0]):
            position, most = places[length, place], 0.0
            if top_hits | bottom_hits:
                step = SIZE if _BOTTOM[position] > _TOP[position] else 1
                for along in range(length):
                    most = max(most, taken[FIRST_SQUARE[position] + along * step])
            unhit[position] = belief[position] * max(1 - most, _TINY)
            whole += unhit[position]
        for place in range(sizes[length, 0]):
            unhit[places[length, place]] *= max(room[length], 0.0) / whole
    return total * covers
