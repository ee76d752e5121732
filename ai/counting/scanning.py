"""Counting a fleet whose ships keep a gap: scan the board in reading order.

All that the rest of the scan needs to know is which of the squares ahead are blocked by ships and
their rings, and how many ships of each length are used. The first makes a *node*, which many
partial layouts share; the second is a *tally*, an index into the node's row of counts. An *edge*
leaves the node's first free square as water, or starts a ship there. Layouts are then paths from
the first node to the last, and those that use an edge are the paths to it times the paths from it.

The counts are floats, which vectorise better than integers, and are exact below 2**53.
"""

from collections import Counter
from functools import lru_cache
from math import prod

import numpy as np
from numba import njit

from ai.chart import Chart
from ai.counting.positions import Flags, Floats, Indices, Integers, Positions, flags_of

# A node's key is one word: its square, and above that a window on the squares that are blocked ahead.
_SQUARE_BITS = 7
_WINDOW = 56
_NONE = -1
_HASH_FACTOR = 0x2545F4914F6CDD1D
_FIRST_CAPACITY = 1 << 10
_EDGES_PER_NODE = 6
# For an effort of 1: nodes times tallies, where finding a node takes as long as `_NODE_COST` tallies.
_STEPS = 32_000_000
_NODE_COST = 40


def can_scan(chart: Chart) -> bool:
    """The ring of the longest ship must end within the window."""
    reach = max(chart.afloat, default=0) * chart.board.columns + 1
    return reach < _WINDOW and chart.board.area < 1 << _SQUARE_BITS


def count(table: Positions, allowed: Flags, chart: Chart, effort: float) -> tuple[int, Floats] | None:
    """The number of layouts, and the number that use each position. None if `effort` is too little."""
    strides, has_spare = _tallies(table.kinds, tuple(sorted(chart.afloat)))
    first, bodies, blocks, lengths = _moves(table)
    allowed = allowed & (strides[table.length] > 0)
    unused, hit = table.by_square(allowed) == 0, flags_of(chart.board, chart.hits)
    uses = np.zeros(len(table) + 1)
    if (hit & unused).any():
        return 0, uses[:-1]
    capacity, most_nodes = _FIRST_CAPACITY, effort * _STEPS / (has_spare.shape[1] + _NODE_COST)
    while not len(edges := _explore(allowed, first, bodies, blocks, unused, hit, capacity)):
        if capacity > most_nodes:
            return None
        capacity *= 4
    nodes = int(edges[:, :2].max())
    if nodes > most_nodes:
        return None
    # Made here because NumPy, unlike Numba, asks for huge pages. The spare row is read past the last.
    onward = np.zeros((nodes + 2) * has_spare.shape[1])
    return int(_count_paths(edges, lengths, strides, has_spare, onward, uses)), uses[:-1]


@lru_cache(16)
def _moves(table: Positions) -> tuple[Integers, Integers, Integers, Integers]:
    """Each position's first square. Then, with the water last: its body and ring from there, and length."""
    first, window = table.records["first"].copy(), (1 << _WINDOW) - 1
    starts = list(zip(table.all, first.tolist(), strict=True))
    bodies = [ship >> start & window for ship, start in starts]
    blocks = [table.board.with_ring(ship) >> start & window for ship, start in starts]
    return (
        first,
        np.array([*bodies, 0], np.int64),
        np.array([*blocks, 1], np.int64),
        np.append(table.length, 0),
    )


@lru_cache(256)
def _tallies(kinds: int, afloat: tuple[int, ...]) -> tuple[Indices, Floats]:
    """A tally is a number with a digit for each length. Water counts as length 0, which never runs out.

    Returns what a ship of each length adds to a tally, and whether each tally has one to spare.
    """
    fleet = Counter(afloat)
    tallies = np.arange(prod(ships + 1 for ships in fleet.values()))
    strides = np.zeros(kinds, np.uint32)
    has_spare = np.ones((kinds, len(tallies)))
    stride = 1
    for length, ships in fleet.items():
        strides[length] = stride
        has_spare[length] = tallies // stride % (ships + 1) < ships
        stride *= ships + 1
    return strides, has_spare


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
    area, water = len(hit), len(allowed)
    # A square is water, or starts at most two positions of each length.
    moves = np.empty((area, 2 * _WINDOW), np.int64)
    move_count = np.zeros(area, np.int64)
    for position in range(water):
        if allowed[position]:
            square = first_square[position]
            moves[square, move_count[square]] = position
            move_count[square] += 1
    closed = np.zeros(area + 1, np.int64)
    for square in range(area - 1, -1, -1):
        closed[square] = (closed[square + 1] << 1 | unused[square]) & (1 << _WINDOW) - 1
        if not hit[square]:
            moves[square, move_count[square]] = water
            move_count[square] += 1

    key_of = np.empty(capacity, np.int64)
    edges = np.empty((capacity * _EDGES_PER_NODE, 3), np.uint32)
    # Nodes waiting at each square, as linked lists, and all nodes by key, by open addressing.
    waiting = np.full(area, _NONE, np.int64)
    next_waiting = np.empty(capacity, np.int64)
    slots = np.zeros(2 * capacity, np.int32)

    key_of[1], waiting[0] = closed[0] << _SQUARE_BITS, 1
    next_waiting[1] = _NONE
    nodes, edge_count = 2, 0
    for square in range(area):
        node = waiting[square]
        while node != _NONE:
            if nodes + move_count[square] > capacity or edge_count + move_count[square] > len(edges):
                return edges[:0]
            blocked = key_of[node] >> _SQUARE_BITS
            for move in range(move_count[square]):
                position = moves[square, move]
                if blocked & bodies[position]:
                    continue
                ahead, then = blocked | blocks[position], square
                while ahead & 1:
                    then += 1
                    ahead = ahead >> 1 | closed[then]
                target = 0
                if then < area:
                    key = ahead << _SQUARE_BITS | then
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
