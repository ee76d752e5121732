"""Counting a small fleet: branch over ships until three are left, and count those by formula.

The formula needs the number of positions that clash with a given one. Draw the board at double
scale, with a *mark* for each square, each side and each corner, worth +1, -1 and +1. A position
is a rectangle of marks: those inside it, and its outline too if ships keep a gap. Positions clash
when their rectangles meet, rectangles that meet pairwise share one rectangle, and the marks of any
rectangle add up to 1. So clashes are counted by adding up marks, and no pair is ever looked at.

The kernels share this file because Numba's cache misses a change to a callee in another one.
"""

from functools import lru_cache
from math import factorial, prod

import numpy as np
from numba import b1, f8, i8, njit, u4

from ai.chart import Chart
from ai.counting.positions import RECORDS, Flags, Floats, Indices, Integers, Positions, Records

# For an effort of 1. A step is about one mark added up, and the empty board of `classic` takes half of them.
_STEPS = 120_000_000
# Fixing one more ship takes about as long as this many.
_STEPS_A_BRANCH = 30


@lru_cache(16)
def rectangles(table: Positions, outline: int) -> tuple[Indices, Indices]:
    """All positions' marks end to end, and where each position's begin. One more position has none."""
    at = table.records
    top, left = 2 * at["top"] + 1 - outline, 2 * at["left"] + 1 - outline
    width = 2 * at["right"] + 2 + outline - left
    sizes = (2 * at["bottom"] + 2 + outline - top) * width
    begins, of = np.concatenate([[0], sizes.cumsum(), [sizes.sum()]]), np.repeat(np.arange(len(table)), sizes)
    down, across = np.divmod(np.arange(len(of)) - begins[of], width[of])
    marks = (top[of] + down) * (2 * table.board.columns + 1) + left[of] + across
    return marks.astype(np.uint32), begins.astype(np.uint32)


def mark_count(table: Positions) -> int:
    """Each row has an odd number, so the sides are the odd marks."""
    return (2 * table.board.rows + 1) * (2 * table.board.columns + 1)


def count(
    table: Positions, allowed: Flags, chart: Chart, apart: bool, effort: float
) -> tuple[int, Floats] | None:
    """The number of layouts, and the number that use each position. None if `effort` is too little."""
    afloat, steps = chart.afloat, min(effort * _STEPS * (3 if apart else 1), 2.0**62)
    if _fewest_steps(table, allowed, chart) > steps:
        return None
    lengths = np.array(sorted(afloat, reverse=True), np.int64)
    uses, worth = np.zeros(len(table) + 1), 1 - 2 * (np.arange(mark_count(table)) % 2)
    marks, begins = rectangles(table, int(apart))
    hits, claims = table.lines(chart.hits), table.claims[int(apart)]
    layouts = _branch(lengths, allowed, table.records, hits, claims, marks, begins, worth, int(steps), uses)
    # The search tells ships of one length apart, so it meets each layout once for each order of them.
    orders = prod(factorial(afloat.count(length)) for length in set(afloat))
    return None if layouts < 0 else (layouts // orders, uses[:-1] / orders)


def _fewest_steps(table: Positions, allowed: Flags, chart: Chart) -> float:
    """A low guess, which spares starting on most of the counts that could not be finished."""
    # Hits that lie side by side may be on one ship.
    hits = chart.hits
    wounded = min((hits & ~(hits << 1) & ~(hits << chart.board.columns)).bit_count(), len(chart.afloat))
    room = sorted(np.bincount(table.length[allowed], minlength=table.kinds)[list(chart.afloat)].tolist())
    branched = room[: max(len(chart.afloat) - wounded - 3, 0)]
    return float(prod(branched) * 4**wounded * (mark_count(table) + 2 * sum(room[-3:])))


@njit(cache=True)
def _count_three(
    places: Integers,
    sizes: Integers,
    marks: Indices,
    begins: Indices,
    worth: Integers,
    scratch: Integers,
    uses: Floats,
) -> int:
    """Add to `uses` the layouts of three ships, given each ship's positions, and return their number.

    With one ship at p, the other two have the product of their positions clear of p, less the pairs
    among those that clash. By inclusion and exclusion those are all clashing pairs, less the pairs
    in which the one clashes with p, less those in which the other does, plus those in which both do.
    """
    cover, tangle, clear_pairs = scratch[0], scratch[1], scratch[2]
    for ship in range(3):
        for mark in range(len(worth)):
            cover[ship, mark] = tangle[ship, mark] = 0
        for place in range(sizes[ship]):
            position = places[ship, place]
            for at in range(begins[position], begins[position + 1]):
                cover[ship, marks[at]] += 1
        for mark in range(len(worth)):
            cover[ship, mark] *= worth[mark]

    # tangle[ship, mark]: the other two's clashing pairs, once for each of the two that is on the mark.
    # clear_pairs[ship, place]: the pairs of the other two, clashing or not, that are clear of this position.
    for ship in range(3):
        one, other = (ship + 1) % 3, (ship + 2) % 3
        for place in range(sizes[ship]):
            position = places[ship, place]
            with_one = with_other = 0
            for at in range(begins[position], begins[position + 1]):
                with_one += cover[one, marks[at]]
                with_other += cover[other, marks[at]]
            for at in range(begins[position], begins[position + 1]):
                tangle[other, marks[at]] += with_one
                tangle[one, marks[at]] += with_other
            clear_pairs[ship, place] = (sizes[one] - with_one) * (sizes[other] - with_other)

    layouts = 0
    for ship in range(3):
        one, other = (ship + 1) % 3, (ship + 2) % 3
        clashing_pairs = 0
        for mark in range(len(worth)):
            both = cover[one, mark] * cover[other, mark]
            clashing_pairs += both * worth[mark]
            tangle[ship, mark] = (tangle[ship, mark] - both) * worth[mark]
        layouts = 0
        for place in range(sizes[ship]):
            position = places[ship, place]
            with_it_here = clear_pairs[ship, place] - clashing_pairs
            for at in range(begins[position], begins[position + 1]):
                with_it_here += tangle[ship, marks[at]]
            uses[position] += with_it_here
            layouts += with_it_here
    return layouts


@njit(
    i8(i8[::1], b1[::1], RECORDS, i8[::1], i8[:, ::1], u4[::1], u4[::1], i8[::1], i8, f8[::1]),
    cache=True,
    nogil=True,
)
def _branch(
    lengths: Integers,
    allowed: Flags,
    at: Records,
    hits: Integers,
    claims: Integers,
    marks: Indices,
    begins: Indices,
    worth: Integers,
    steps: int,
    uses: Floats,
) -> int:
    """Fix ships, depth first, until every hit is covered and at most three are left. -1 if `steps` run out.

    While a hit is bare, the branches are all the ways to cover the first one. After that they are
    the positions of the longest ship left. The stack is explicit because Numba cannot cache a
    function that calls itself.
    """
    ships, nowhere = len(lengths), len(at)
    # An option is one ship in one position. Those on hits come first, then each ship's others in turn.
    ship_of = np.empty(ships * nowhere, np.int64)
    position_of = np.empty(ships * nowhere, np.int64)
    first_option = np.zeros(ships + 1, np.int64)
    options = 0
    for on_hits in (True, False):
        for ship in range(ships):
            first_option[ship] = options
            for position in range(nowhere):
                here = at[position]
                fits = allowed[position] and here["length"] == lengths[ship]
                if fits and (hits[here["line"]] & here["run"] != 0) == on_hits:
                    ship_of[options], position_of[options] = ship, position
                    options += 1
    first_option[ships] = options

    fixed = np.zeros(ships + 1, np.int64)
    taken = np.zeros(ships + 1, np.int64)
    claimed = np.zeros((ships + 1, len(hits)), np.int64)
    places = np.empty((3, len(worth)), np.int64)
    sizes = np.empty(3, np.int64)
    scratch = np.empty((3, 3, len(worth)), np.int64)

    layouts = depth = resume = 0
    while depth >= 0:
        steps -= _STEPS_A_BRANCH
        if steps < 0:
            return -1
        # The first bare hit, as its row and its bit there.
        row = bare = 0
        for row in range(len(hits)):
            bare = hits[row] & ~claimed[depth, row]
            if bare:
                break
        bare &= -bare
        option = end = 0
        if bare:
            option, end = resume, first_option[0]
        elif ships - depth > 3:
            longest = 0
            while fixed[longest]:
                longest += 1
            option, end = max(resume, first_option[longest]), first_option[longest + 1]
        else:
            left, found = 0, 1
            for ship in range(ships):
                if not fixed[ship]:
                    size = 0
                    for candidate in range(first_option[ship], first_option[ship + 1]):
                        position = position_of[candidate]
                        places[left, size] = position
                        size += not claimed[depth, at[position]["line"]] & at[position]["run"]
                    sizes[left] = size
                    steps -= first_option[ship + 1] - first_option[ship]
                    steps -= size * (begins[places[left, 0] + 1] - begins[places[left, 0]]) if size else 0
                    left += 1
            if left == 1:
                found = sizes[0]
                for place in range(found):
                    uses[places[0, place]] += 1
            elif left:
                if left == 2:
                    places[2, 0], sizes[2] = nowhere, 1
                found = _count_three(places, sizes, marks, begins, worth, scratch, uses)
                steps -= 5 * len(worth)
            layouts += found
            for level in range(depth):
                uses[position_of[taken[level]]] += found

        while option < end:
            steps -= 1
            position = position_of[option]
            here = at[position]
            fits = not fixed[ship_of[option]] and not claimed[depth, here["line"]] & here["run"]
            # What a position claims of the hits, it covers: `allowed` has none that lies beside a hit.
            if fits and claims[position, row] & bare == bare:
                break
            option += 1
        if option < end:
            taken[depth], fixed[ship_of[option]] = option, 1
            for line in range(len(hits)):
                claimed[depth + 1, line] = claimed[depth, line] | claims[position_of[option], line]
            depth, resume = depth + 1, 0
        else:
            depth -= 1
            if depth >= 0:
                resume = taken[depth] + 1
                fixed[ship_of[taken[depth]]] = 0
    return layouts
