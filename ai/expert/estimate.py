"""Where the ships afloat lie, when some positions are likelier than others.

The exact counters take no weights, and up to a second. This takes about 0.1 ms, by belief
propagation: each ship tells each other how likely it is to leave a position clear, leaving out what
that ship told it. All are first taken to lie off the open hits. Every way to cover the hits is then
listed, and weighed by taking its ships out of the open water and putting them there.

The kernels share this file because Numba's cache misses a change to a callee in another one.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numba import f8, i8, njit, u4

from ai.chart import Chart
from ai.counting.branching import rectangles
from ai.counting.layouts import TooSlow
from ai.counting.positions import RECORDS, Floats, Indices, Integers, Positions, Records, positions_of

# Stands in for 0, so that what is possible is never ruled out by an estimate, and nothing divides by 0.
_TINY = 1e-9
# By whether ships keep a gap. More rounds change a chance by less than the method's own error.
_ROUNDS = (2, 3)
_LEAST_FREE = 0.05
# The steps after which listing the ways to cover the hits is given up.
_MOST_TRIED = 30_000_000


class Geometry(NamedTuple):
    """What `propagate` needs to know of the board.

    Ships of one length are summed on two grids, across and down, each with a margin of zeros. `cells` is
    where each position is on them. `marks` and `begins` are those of `ai.counting.branching`.
    """

    rows: int
    columns: int
    at: Records
    claims: Integers
    cells: Indices
    corners: Indices
    marks: Indices
    begins: Indices


_GEOMETRY = (i8, i8, RECORDS, i8[:, ::1], u4[::1], u4[:, :, ::1], u4[::1], u4[::1])


@lru_cache(8)
def geometry(table: Positions, gap: int) -> Geometry:
    at, rows, columns = table.records, table.board.rows, table.board.columns
    top, left, bottom, right = at["top"], at["left"], at["bottom"], at["right"]

    def corners(length: int) -> Indices:
        """The ships of this length that clash with a position start in one rectangle of each grid."""
        found = []
        for grid, (height, width) in enumerate(((1, length), (length, 1))):
            downs = np.clip([top - gap - height + 1, bottom + gap + 1], 0, rows)
            acrosses = np.clip([left - gap - width + 1, right + gap + 1], 0, columns)
            found += [
                (grid * (rows + 1) + row) * (columns + 1) + column for row in downs for column in acrosses
            ]
        return np.array(found, np.uint32).T

    cells = (((bottom > top) * (rows + 1) + top + 1) * (columns + 1) + left + 1).astype(np.uint32)
    by_length = np.ascontiguousarray([corners(length) for length in range(table.kinds)])
    return Geometry(rows, columns, at, table.claims[gap], cells, by_length, *rectangles(table, 1))


class Estimate(NamedTuple):
    """`total` is the weight of the layouts that fit. The others are the chance of a ship in each position."""

    total: float
    unhit: Floats
    wounded: Floats


def estimate(chart: Chart, weights: Floats, apart: bool) -> Estimate:
    """A layout weighs the product of its ships' `weights`, which must be 0 where the chart allows none."""
    table = positions_of(chart)
    unhit, wounded = np.zeros((2, len(table)))
    ships, gap = np.bincount(chart.afloat, minlength=table.kinds), int(apart)
    total = propagate(*geometry(table, gap), weights, ships, table.lines(chart.hits), gap, unhit, wounded)
    if total < 0:
        raise TooSlow
    return Estimate(total, unhit, wounded)


@njit(cache=True, error_model="numpy", fastmath=True)
def _tell(
    places: Indices,
    sizes: Integers,
    teller: int,
    hearer: int,
    belief: Floats,
    clear: Floats,
    cells: Indices,
    corners: Indices,
    grid: Floats,
    width: int,
) -> float:
    """Set `clear[teller]` for the hearer's positions, and return the chance that the two do not clash."""
    for cell in range(len(grid)):
        grid[cell] = 0
    whole = unheard = _TINY
    for place in range(sizes[teller, 0]):
        position = places[teller, place]
        share = belief[position] / clear[hearer, position]
        grid[cells[position]] = share
        whole += belief[position]
        unheard += share
    height = len(grid) // width // 2
    for row in range(2 * height):
        if row % height:
            run = 0.0
            for cell in range(np.uint64(row * width), np.uint64((row + 1) * width)):
                run += grid[cell]
                grid[cell] = grid[cell - np.uint64(width)] + run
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
    places: Indices,
    sizes: Integers,
    ships: Integers,
    hearer: int,
    marks: Indices,
    begins: Indices,
    cover: Floats,
    crowding: Floats,
) -> None:
    """Set `crowding` for the hearer's positions: a factor for the clashes of three ships at once.

    Pairs alone suppose that two ships may both be on one mark, and so leave more marks free than
    there are. Where ships keep a gap, that misjudges a square's chance by up to a fifth.
    """
    for mark in range(cover.shape[1]):
        together = separately = 1.0
        for length in range(1, len(ships)):
            for _ship in range(ships[length] - (length == hearer)):
                together -= cover[length, mark]
                separately *= max(1 - cover[length, mark], _LEAST_FREE)
        together = max(together, _LEAST_FREE)
        # No ship has length 0, so that row is spare. Odd marks are sides, which count against.
        cover[0, mark] = separately / together if mark % 2 else together / separately
    for place in range(sizes[hearer, 1]):
        position, factor = places[hearer, place], 1.0
        for index in range(begins[position], begins[position + 1]):
            factor *= cover[0, marks[index]]
        crowding[position] = factor


@njit(cache=True, error_model="numpy")
def _cover(
    places: Indices,
    sizes: Integers,
    ships: Integers,
    at: Records,
    hits: Integers,
    claims: Integers,
    belief: Floats,
    clear: Floats,
    fit: Floats,
    wounded: Floats,
) -> float:
    """Add to `wounded` the weight of each way to cover the hits, and return their sum: -1 if too many."""
    options, count = np.zeros(len(at), np.int64), 0
    for length in range(len(ships)):
        for place in range(sizes[length, 0], sizes[length, 1]):
            options[count] = places[length, place]
            count += 1
    # For each depth: the option taken, and the lines claimed before it.
    deepest = ships.sum() + 1
    taken, claimed = np.zeros(deepest, np.int64), np.zeros((deepest, len(hits)), np.int64)
    weight = np.zeros(deepest)
    weight[0], total, depth, option, tried = 1, 0.0, 0, 0, 0
    while depth >= 0:
        # The first bare hit, as its row and its bit there.
        row = bare = 0
        for row in range(len(hits)):
            bare = hits[row] & ~claimed[depth, row]
            if bare:
                break
        bare &= -bare
        if not bare:
            total += weight[depth]
            for level in range(depth):
                wounded[options[taken[level]]] += weight[depth]
            option = count
        while option < count:
            tried += 1
            here = at[options[option]]
            if claims[options[option], row] & bare and not claimed[depth, here["line"]] & here["run"]:
                break
            option += 1
        if option == count:
            depth -= 1
            option = taken[depth] + 1
            continue
        tried += 10 + 5 * depth
        if tried > _MOST_TRIED:
            return -1
        position = options[option]
        length = at[position]["length"]
        spare, more = ships[length], belief[position]
        for level in range(depth):
            # These two are no longer in open water, so what they told each other is taken back.
            other = options[taken[level]]
            its_length = at[other]["length"]
            spare -= its_length == length
            more *= fit[length, its_length] / clear[its_length, position] / clear[length, other]
        if spare:
            taken[depth] = option
            depth, option = depth + 1, 0
            for line in range(len(hits)):
                claimed[depth, line] = claimed[depth - 1, line] | claims[position, line]
            weight[depth] = weight[depth - 1] * spare * more
        else:
            option += 1
    return total


@njit(
    f8(*_GEOMETRY, f8[::1], i8[::1], i8[::1], i8, f8[::1], f8[::1]),
    cache=True,
    nogil=True,
    error_model="numpy",
)
def propagate(
    rows: int,
    columns: int,
    at: Records,
    claims: Integers,
    cells: Indices,
    corners: Indices,
    marks: Indices,
    begins: Indices,
    weights: Floats,
    ships: Integers,
    hits: Integers,
    gap: int,
    unhit: Floats,
    wounded: Floats,
) -> float:
    """`estimate`, for compiled callers. `ships` is how many there are of each length."""
    kinds, positions = len(ships), len(at)
    # Each length's positions: as far as sizes[length, 0] off the hits, then to sizes[length, 1] on them.
    places, sizes = np.zeros((kinds, 2 * rows * columns), np.uint32), np.zeros((kinds, 2), np.int64)
    for on_hits in range(2):
        for position in range(positions):
            length = at[position]["length"]
            if weights[position] and ships[length]:
                meets = hits[at[position]["line"]] & at[position]["run"]
                if (meets != 0) == on_hits:
                    places[length, sizes[length, 1]] = position
                    sizes[length, 0] += 1 - on_hits
                    sizes[length, 1] += 1

    # clear[length, position]: the chance that a ship of that length leaves the position clear.
    # cover[length, mark]: the chance that it is on the mark. fit: the chance that two do not clash.
    clear, fit = np.zeros((kinds, positions)), np.zeros((kinds, kinds))
    cover = np.zeros((kinds, (2 * rows + 1) * (2 * columns + 1)))
    belief, crowding = np.zeros(positions), np.zeros(positions)
    grid, room = np.zeros(2 * (rows + 1) * (columns + 1)), np.zeros(kinds)
    for position in range(positions):
        belief[position], crowding[position] = weights[position], 1
        for length in range(kinds):
            clear[length, position] = 1
    for turn in range(_ROUNDS[gap]):
        for hearer in range(1, kinds):
            if not ships[hearer]:
                continue
            if gap and turn:
                _crowd(places, sizes, ships, hearer, marks, begins, cover, crowding)
            for teller in range(1, kinds):
                if ships[teller] > (teller == hearer):
                    fit[teller, hearer] = _tell(
                        places,
                        sizes,
                        teller,
                        hearer,
                        belief,
                        clear,
                        cells,
                        corners[teller],
                        grid,
                        columns + 1,
                    )
            room[hearer] = _TINY
            for place in range(sizes[hearer, 1]):
                position = places[hearer, place]
                weight = weights[position] * crowding[position]
                for teller in range(1, kinds):
                    for _ship in range(ships[teller] - (teller == hearer)):
                        weight *= clear[teller, position]
                belief[position] = weight
                room[hearer] += weight * (place < sizes[hearer, 0])
            if gap:
                for mark in range(cover.shape[1]):
                    cover[hearer, mark] = 0
                for place in range(sizes[hearer, 0]):
                    position = places[hearer, place]
                    share = belief[position] / room[hearer]
                    for index in range(begins[position], begins[position + 1]):
                        cover[hearer, marks[index]] += share

    # Bethe's formula: each ship's room, with clashes counted once, not for each of their two or three ships.
    total = 1.0
    for length in range(1, kinds):
        crowded = 0.0
        for place in range(sizes[length, 1]):
            position = places[length, place]
            belief[position] /= room[length]
            if gap and place < sizes[length, 0]:
                crowded += belief[position] * np.log(crowding[position])
        total *= np.exp(-2 / 3 * ships[length] * crowded)
        for other in range(length, kinds):
            # Of the two, the shorter spoke last of all to the longer.
            fit[other, length] = fit[length, other]
        for ship in range(ships[length]):
            total *= room[length] / (ship + 1)
            for other in range(1, length + 1):
                for _ship in range(ship if other == length else ships[other]):
                    total /= fit[length, other]
    covers = _cover(places, sizes, ships, at, hits, claims, belief, clear, fit, wounded)
    if covers <= 0:
        return covers

    # The ships that are not wounded share the open water, and keep off those that are.
    taken, any_hits = np.zeros(rows * columns), hits.any()
    for length in range(1, kinds):
        room[length] = ships[length]
        for place in range(sizes[length, 0], sizes[length, 1]):
            position = places[length, place]
            wounded[position] /= covers
            room[length] -= wounded[position]
            here = at[position]
            for row in range(max(here["top"] - gap, 0), min(here["bottom"] + gap + 1, rows)):
                for column in range(max(here["left"] - gap, 0), min(here["right"] + gap + 1, columns)):
                    taken[row * columns + column] += wounded[position]
    for length in range(1, kinds):
        whole = _TINY * _TINY
        for place in range(sizes[length, 0]):
            position, most = places[length, place], 0.0
            if any_hits:
                for along in range(length):
                    most = max(most, taken[at[position]["first"] + along * at[position]["step"]])
            unhit[position] = belief[position] * max(1 - most, _TINY)
            whole += unhit[position]
        for place in range(sizes[length, 0]):
            unhit[places[length, place]] *= max(room[length], 0.0) / whole
    return total * covers
