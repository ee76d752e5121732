"""Estimating where ships lie when there are too many to count: sequential Monte Carlo.

A crowd of partial layouts grows by one ship at each step. While a layout has a bare hit, its next ship
covers the first one. After that it is the longest ship left, in open water. Each layout has a weight that
undoes the bias of those choices, and when the weights grow uneven the heavy ones replace the light.

At the end each ship in open water is spread over every position that the others leave it. That removes
most of the noise, at twice the cost.

The kernels share this file because Numba's cache misses a change to a callee in another one.
"""

from zlib import crc32

import numpy as np
from numba import f8, i8, njit

from ai.chart import Chart
from ai.counting.positions import RECORDS, Flags, Floats, Integers, Positions, Records

# For an effort of 1: the size of the crowd, times the positions that one layout looks at.
_STEPS = 8_000_000
_CROWD = (200, 5_000)


def chances(table: Positions, allowed: Flags, chart: Chart, effort: float) -> Floats:
    """The chance of a ship in each position. The same chart always gives the same answer."""
    ships = np.bincount(chart.afloat, minlength=table.kinds)
    allowed, hits_on = allowed & (ships[table.length] > 0), table.squares_on(chart.hits)
    # The positions on hits come first, then those in open water by length.
    group = np.where(hits_on > 0, 0, table.length)
    options = np.flatnonzero(allowed)[np.argsort(group[allowed], kind="stable")]
    sizes = np.bincount(group[allowed], minlength=table.kinds)
    begins = np.concatenate([[0], sizes.cumsum()])

    # A guess at what a position is worth. It only steers the choices: the weights correct it.
    density = sum(chart.afloat) / max(chart.free.bit_count(), 1)
    worth = allowed * max(1 / max(density, 1e-3), 2.0) ** hits_on / np.maximum(sizes, 1)[table.length]

    looked_at = int((sizes * ships).sum() + sizes[0] * chart.hits.bit_count()) + 100
    crowd = int(np.clip(effort * _STEPS / looked_at, *_CROWD))
    seed, uses = crc32(repr((chart.misses, chart.hits)).encode()), np.zeros(len(table))
    hits, claims = table.lines(chart.hits), table.claims[int(not chart.may_touch)]
    if _sample(ships, options, begins, worth, table.records, hits, claims, crowd, seed, uses):
        return uses
    # On a very crowded board every layout may come to a dead end. Then each ship is taken on its own.
    of_length = np.bincount(table.length, worth, table.kinds)
    alone: Floats = worth * (ships / np.maximum(of_length, 1e-300))[table.length]
    return alone


@njit(cache=True)
def _room(options: Integers, at: Records, claimed: Integers, found: Integers) -> int:
    """Put in `found` the options that keep off `claimed`, and return their number."""
    size = 0
    for position in options:
        found[size] = position
        size += not claimed[at[position]["line"]] & at[position]["run"]
    return size


@njit(cache=True)
def _cover(
    on_hits: Integers,
    spare: Integers,
    worth: Floats,
    at: Records,
    claims: Integers,
    claimed: Integers,
    row: int,
    bare: int,
) -> tuple[int, float]:
    """Draw a position that covers one hit. Returns it, and what all that could have been drawn are worth."""
    chosen, total = 0, 0.0
    for position in on_hits:
        here = at[position]
        if claims[position, row] & bare and spare[here["length"]] and not claimed[here["line"]] & here["run"]:
            share = spare[here["length"]] * worth[position]
            total += share
            if np.random.random() * total < share:
                chosen = position
    return chosen, total


@njit(cache=True)
def _survivors(weights: Floats) -> Integers:
    """Systematic resampling: each layout is kept about as many times as its weight says."""
    points = (np.arange(len(weights)) + np.random.random()) / len(weights)
    kept: Integers = np.searchsorted(weights.cumsum(), points, "right")
    return kept.clip(0, np.flatnonzero(weights)[-1])


@njit(
    i8(i8[::1], i8[::1], i8[::1], f8[::1], RECORDS, i8[::1], i8[:, ::1], i8, i8, f8[::1]),
    cache=True,
    nogil=True,
)
def _sample(
    ships: Integers,
    options: Integers,
    begins: Integers,
    worth: Floats,
    at: Records,
    hits: Integers,
    claims: Integers,
    crowd: int,
    seed: int,
    uses: Floats,
) -> int:
    """Add each position's chance to `uses`. Returns 0 if no layout was completed, and 1 otherwise."""
    np.random.seed(seed)
    fleet, lines = ships.sum(), len(hits)
    placed, claimed = np.zeros((crowd, fleet), np.int64), np.zeros((crowd, lines), np.int64)
    spare, weights = np.zeros((crowd, len(ships)), np.int64) + ships, np.ones(crowd)
    found = np.empty(len(options) + 1, np.int64)
    for step in range(fleet):
        for one in range(crowd):
            if not weights[one]:
                continue
            row = bare = 0
            for row in range(lines):
                bare = hits[row] & ~claimed[one, row]
                if bare:
                    break
            if bare:
                on_hits = options[: begins[1]]
                position, gain = _cover(
                    on_hits, spare[one], worth, at, claims, claimed[one], row, bare & -bare
                )
            else:
                length = np.flatnonzero(spare[one])[-1]
                size = _room(options[begins[length] : begins[length + 1]], at, claimed[one], found)
                position = found[np.random.randint(size)] if size else 0
                gain = size * worth[position]
            weights[one] *= gain
            placed[one, step] = position
            spare[one, at[position]["length"]] -= 1
            for line in range(lines):
                claimed[one, line] |= claims[position, line]
                if step == fleet - 1 and hits[line] & ~claimed[one, line]:
                    weights[one] = 0
        if not weights.any():
            return 0
        weights /= weights.sum()
        if step < fleet - 1 and (weights**2).sum() > 2 / crowd:
            kept = _survivors(weights)
            placed, claimed, spare, weights = placed[kept], claimed[kept], spare[kept], np.ones(crowd)

    # before: the claims of the ships that have been dealt with. after[ship]: those of this one and the rest.
    before, after = np.zeros(lines, np.int64), np.zeros((fleet + 1, lines), np.int64)
    others = np.zeros(lines, np.int64)
    for one in range(crowd):
        if not weights[one]:
            continue
        before[:] = 0
        for ship in range(fleet - 1, -1, -1):
            for line in range(lines):
                after[ship, line] = after[ship + 1, line] | claims[placed[one, ship], line]
        for ship in range(fleet):
            position = placed[one, ship]
            here = at[position]
            if hits[here["line"]] & here["run"]:
                uses[position] += weights[one]
            else:
                for line in range(lines):
                    others[line] = before[line] | after[ship + 1, line]
                size = _room(options[begins[here["length"]] : begins[here["length"] + 1]], at, others, found)
                share = weights[one] / size
                for place in range(size):
                    uses[found[place]] += share
                position = found[np.random.randint(size)]
            for line in range(lines):
                before[line] |= claims[position, line]
    return 1
