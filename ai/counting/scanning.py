"""Counting a fleet whose ships keep a gap: scan the board in reading order.

All that the rest of the scan needs to know is which of the squares ahead are blocked by ships and
their rings, and how many ships of each length are used. The first makes a *node*, which many
partial layouts share; the second is a *tally*, an index into the node's row of counts. An *edge*
leaves the node's first free square as water, or starts a ship there. Layouts are then paths from
the first node to the last, and those that use an edge are the paths to it times the paths from it.

The counts are floats, which vectorise better than integers, and are exact below 2**53.
"""

from collections import Counter
from functools import cache
from math import prod

import numpy as np
from numba import njit

from ai.counted_board import AREA, COUNTED_BOARD, LENGTHS
from ai.counting.positions import (
    ALL,
    FIRST_SQUARE,
    LENGTH,
    Flags,
    Floats,
    Indices,
    Integers,
    by_square,
    flags_of,
)
from core.board import Squares

# The ring of the longest ship ends 51 squares after its start, so a window of 56 holds all that is
# blocked, and leaves 7 bits of a word for the square.
_WINDOW = 56
_WATER = len(ALL)
_NONE = -1
_HASH_FACTOR = 0x2545F4914F6CDD1D
_FIRST_CAPACITY = 1 << 10
_EDGES_PER_NODE = 6
# A square starts at most two positions of each length, or is water.
_MOST_MOVES = 2 * len(LENGTHS) + 1

# Each position, and last the water, seen from its first square.
_STARTS = list(zip(ALL, FIRST_SQUARE.tolist(), strict=True))
_BODIES = np.array([position >> first for position, first in _STARTS] + [0], np.int64)
_BLOCKS = np.array(
    [COUNTED_BOARD.with_ring(position) >> first for position, first in _STARTS] + [1], np.int64
)
_LENGTH = np.append(LENGTH, 0)


def count(allowed: Flags, afloat: tuple[int, ...], hits: Squares) -> tuple[int, Floats]:
    """The number of layouts, and the number that use each position."""
    in_fleet, strides, has_spare = _tallies(tuple(sorted(afloat)))
    allowed = allowed & in_fleet
    unused, hit = by_square(allowed) == 0, flags_of(hits)
    uses = np.zeros(_WATER + 1)
    if (hit & unused).any():
        return 0, uses[:_WATER]
    capacity = _FIRST_CAPACITY
    while not len(edges := _explore(allowed, FIRST_SQUARE, _BODIES, _BLOCKS, unused, hit, capacity)):
        capacity *= 4
    # Made here because NumPy, unlike Numba, asks for huge pages. The spare row is read past the last.
    onward = np.zeros((int(edges[:, :2].max()) + 2) * has_spare.shape[1])
    layouts = _count_paths(edges, _LENGTH, strides, has_spare, onward, uses)
    return int(layouts), uses[:_WATER]


@cache
def _tallies(afloat: tuple[int, ...]) -> tuple[Flags, Indices, Floats]:
    """A tally is a number with a digit for each length. Water counts as length 0, which never runs out.

    Returns the positions of these lengths, what a ship of each length adds to a tally, and
    whether each tally has a ship of that length to spare.
    """
    fleet = Counter(afloat)
    tallies = np.arange(prod(ships + 1 for ships in fleet.values()))
    strides = np.zeros(LENGTHS.stop, np.uint32)
    has_spare = np.ones((LENGTHS.stop, len(tallies)))
    stride = 1
    for length, ships in fleet.items():
        strides[length] = stride
        has_spare[length] = tallies // stride % (ships + 1) < ships
        stride *= ships + 1
    return np.isin(LENGTH, afloat), strides, has_spare


@njit(
    "u4[:, ::1](b1[::1], i8[::1], i8[::1], i8[::1], b1[::1], b1[::1], i8)",
    cache=True,
    nogil=True,
)
def _explore(
    allowed: Flags,
    first_square: Integers,
    bodies: Integers,
    blocks: Integers,
    unused: Flags,
    hit: Flags,
    capacity: int,
) -> Indices:
    """The edges in scanning order, or none if there are more than `capacity` nodes.

    An edge is its source, its target and its position. Node 0 is the end of the scan and node 1
    its start. `unused` squares, which no allowed position covers, are
    blocked in every node, so that nodes which differ only there are one.
    """
    moves = np.empty((AREA, _MOST_MOVES), np.int64)
    move_count = np.zeros(AREA, np.int64)
    for position in range(_WATER):
        if allowed[position]:
            square = first_square[position]
            moves[square, move_count[square]] = position
            move_count[square] += 1
    closed = np.zeros(AREA + 1, np.int64)
    for square in range(AREA - 1, -1, -1):
        closed[square] = (closed[square + 1] << 1 | unused[square]) & (1 << _WINDOW) - 1
        if not hit[square]:
            moves[square, move_count[square]] = _WATER
            move_count[square] += 1

    key_of = np.empty(capacity, np.int64)
    edges = np.empty((capacity * _EDGES_PER_NODE, 3), np.uint32)
    # Nodes waiting at each square, as linked lists, and all nodes by key, by open addressing.
    waiting = np.full(AREA, _NONE, np.int64)
    next_waiting = np.empty(capacity, np.int64)
    slots = np.zeros(2 * capacity, np.int32)

    key_of[1], waiting[0] = closed[0] << 7, 1
    next_waiting[1] = _NONE
    nodes, edge_count = 2, 0
    for square in range(AREA):
        node = waiting[square]
        while node != _NONE:
            if nodes + move_count[square] > capacity or edge_count + move_count[square] > len(edges):
                return edges[:0]
            blocked = key_of[node] >> 7
            for move in range(move_count[square]):
                position = moves[square, move]
                if blocked & bodies[position]:
                    continue
                ahead, then = blocked | blocks[position], square
                while ahead & 1:
                    then += 1
                    ahead = ahead >> 1 | closed[then]
                target = 0
                if then < AREA:
                    key = ahead << 7 | then
                    slot = ((key ^ key >> 29) * _HASH_FACTOR >> 32) & len(slots) - 1
                    while slots[slot] and key_of[slots[slot]] != key:
                        slot = slot + 1 & len(slots) - 1
                    if not slots[slot]:
                        slots[slot], key_of[nodes] = nodes, key
                        next_waiting[nodes], waiting[then] = waiting[then], nodes
                        nodes += 1
                    target = slots[slot]
                edges[edge_count, 0], edges[edge_count, 1], edges[edge_count, 2] = node, target, position
                edge_count += 1
            node = next_waiting[node]
    return edges[:edge_count]


@njit(
    "f8(u4[:, ::1], i8[::1], u4[::1], f8[:, ::1], f8[::1], f8[::1])",
    cache=True,
    nogil=True,
    fastmath=True,  # Sums of whole numbers are exact in any order.
)
def _count_paths(
    edges: Indices, length_of: Integers, strides: Indices, has_spare: Floats, onward: Floats, uses: Floats
) -> float:
    """Add to `uses` the paths through each edge that use the whole fleet, and return their number.

    A node's row of `onward` is the ways to finish from it with each tally, and its row of `arriving`
    the ways to reach it. The second kind is recycled once the node is passed, and so stays in the
    processor's cache. Rows lie end to end: a ship's shift runs over into the next row, but only
    from tallies with no such ship to spare, which count for nothing.
    """
    tallies = np.uint64(has_spare.shape[1])
    onward[has_spare.shape[1] - 1] = 1
    for edge in range(len(edges) - 1, -1, -1):
        length = length_of[edges[edge, 2]]
        here, there = edges[edge, 0] * tallies, edges[edge, 1] * tallies + strides[length]
        for tally in range(tallies):
            onward[here + tally] += has_spare[length, tally] * onward[there + tally]

    nodes = len(onward) // has_spare.shape[1]
    arriving = np.empty(len(onward))
    row_of = np.zeros(nodes, np.uint64)
    free_rows = np.arange(nodes - 1, 0, -1)
    free = len(free_rows)
    leaving = np.zeros(has_spare.shape[1])
    leaving[0] = 1
    source = 1
    for edge in range(len(edges)):
        if edges[edge, 0] != source:
            source = edges[edge, 0]
            for tally in range(tallies):
                leaving[tally] = arriving[row_of[source] * tallies + tally]
            free_rows[free] = row_of[source]
            free += 1
        target, length = edges[edge, 1], length_of[edges[edge, 2]]
        if not row_of[target]:
            free -= 1
            row_of[target] = free_rows[free]
            for tally in range(tallies):
                arriving[row_of[target] * tallies + tally] = 0
        arrival, there = row_of[target] * tallies + strides[length], target * tallies + strides[length]
        through = 0.0
        for tally in range(tallies):
            paths = has_spare[length, tally] * leaving[tally]
            arriving[arrival + tally] += paths
            through += paths * onward[there + tally]
        uses[edges[edge, 2]] += through
    layouts: float = onward[tallies]
    return layouts
