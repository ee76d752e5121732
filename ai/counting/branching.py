"""Counting a small fleet: branch over ships until three are left, and count those by formula.

The formula needs the number of positions that clash with a given one. Draw the board at double
scale, with a *mark* for each square, each side and each corner, worth +1, -1 and +1. A position
is a rectangle of marks: those inside it, and its outline too if ships keep a gap. Positions clash
when their rectangles meet, rectangles that meet pairwise share one rectangle, and the marks of any
rectangle add up to 1. So clashes are counted by adding up marks, and no pair is ever looked at.

The kernels share this file because Numba's cache misses a change to a callee in another one.
"""

from math import factorial, prod

import numpy as np
from numba import njit

from ai.counted_board import SIZE
from ai.counting.positions import (
    ALL,
    BODY,
    BODY_AND_RING,
    FIRST_SQUARE,
    LAST_SQUARE,
    LENGTH,
    Flags,
    Floats,
    Indices,
    Integers,
    halves,
)
from core.board import Squares

_SIDE = 2 * SIZE + 1
_MARKS = _SIDE * _SIDE
_WORTH = np.array([(-1) ** sum(divmod(mark, _SIDE)) for mark in range(_MARKS)], np.int64)
# A position with no marks, which stands in for a ship when fewer than three are left.
_NOWHERE = len(ALL)


def rectangles(outline: int) -> tuple[Indices, Indices]:
    """All positions' marks end to end, and where each position's begin."""
    marks: list[int] = []
    begins = [0]
    for first, last in zip(FIRST_SQUARE.tolist(), LAST_SQUARE.tolist(), strict=True):
        rows, columns = (
            range(2 * low + 1 - outline, 2 * high + 2 + outline)
            for low, high in zip(divmod(first, SIZE), divmod(last, SIZE), strict=True)
        )
        marks += [row * _SIDE + column for row in rows for column in columns]
        begins.append(len(marks))
    return np.array(marks, np.uint32), np.array([*begins, len(marks)], np.uint32)


_TOUCHING = (BODY, *rectangles(outline=0))
_APART = (BODY_AND_RING, *rectangles(outline=1))


def count(allowed: Flags, afloat: tuple[int, ...], hits: Squares, may_touch: bool) -> tuple[int, Floats]:
    """The number of layouts, and the number that use each position."""
    lengths = np.array(sorted(afloat, reverse=True), np.int64)
    uses = np.zeros(len(ALL) + 1)
    claim, marks, begins = _TOUCHING if may_touch else _APART
    layouts = _branch(lengths, allowed, LENGTH, *halves(hits), BODY, claim, marks, begins, uses)
    # The search tells ships of one length apart, so it meets each layout once for each order of them.
    orders = prod(factorial(afloat.count(length)) for length in set(afloat))
    return layouts // orders, uses[:_NOWHERE] / orders


@njit(cache=True)
def _count_three(
    places: Integers,
    sizes: Integers,
    marks: Indices,
    begins: Indices,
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
        for mark in range(_MARKS):
            cover[ship, mark] = tangle[ship, mark] = 0
        for place in range(sizes[ship]):
            position = places[ship, place]
            for at in range(begins[position], begins[position + 1]):
                cover[ship, marks[at]] += 1
        for mark in range(_MARKS):
            cover[ship, mark] *= _WORTH[mark]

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
        for mark in range(_MARKS):
            both = cover[one, mark] * cover[other, mark]
            clashing_pairs += both * _WORTH[mark]
            tangle[ship, mark] = (tangle[ship, mark] - both) * _WORTH[mark]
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
    "i8(i8[::1], b1[::1], i8[::1], i8, i8, i8[:, ::1], i8[:, ::1], u4[::1], u4[::1], f8[::1])",
    cache=True,
    nogil=True,
)
def _branch(
    lengths: Integers,
    allowed: Flags,
    length_of: Integers,
    top_hits: int,
    bottom_hits: int,
    body: Integers,
    claim: Integers,
    marks: Indices,
    begins: Indices,
    uses: Floats,
) -> int:
    """Fix ships, depth first, until every hit is covered and at most three ships are left.

    While a hit is bare, the branches are all the ways to cover the first one. After that they are
    the positions of the longest ship left. `claim` is the squares that a position denies to others.
    The stack is explicit because Numba cannot cache a function that calls itself.
    """
    ships = len(lengths)
    # An option is one ship in one position. A ship's options are consecutive.
    ship_of = np.empty(ships * _NOWHERE, np.int64)
    position_of = np.empty(ships * _NOWHERE, np.int64)
    first_option = np.zeros(ships + 1, np.int64)
    options = 0
    for ship in range(ships):
        for position in range(_NOWHERE):
            if allowed[position] and length_of[position] == lengths[ship]:
                ship_of[options], position_of[options] = ship, position
                options += 1
        first_option[ship + 1] = options

    fixed = np.zeros(ships + 1, np.int64)
    taken = np.zeros(ships + 1, np.int64)
    claimed = np.zeros((ships + 1, 2), np.int64)
    places = np.empty((3, _MARKS), np.int64)
    sizes = np.empty(3, np.int64)
    scratch = np.empty((3, 3, _MARKS), np.int64)

    layouts = depth = resume = 0
    while depth >= 0:
        top, bottom = claimed[depth, 0], claimed[depth, 1]
        bare_top, bare_bottom = top_hits & ~top, bottom_hits & ~bottom
        option = end = 0
        if bare_top or bare_bottom:
            option, end = resume, options
            # Keep only the first bare hit.
            bare_top, bare_bottom = bare_top & -bare_top, 0 if bare_top else bare_bottom & -bare_bottom
        elif ships - depth > 3:
            longest = 0
            while fixed[longest]:
                longest += 1
            option, end = max(resume, first_option[longest]), first_option[longest + 1]
        else:
            left = 0
            for ship in range(ships):
                if not fixed[ship]:
                    size = 0
                    for candidate in range(first_option[ship], first_option[ship + 1]):
                        position = position_of[candidate]
                        places[left, size] = position
                        size += not (body[0, position] & top | body[1, position] & bottom)
                    sizes[left] = size
                    left += 1
            for absent in range(left, 3):
                places[absent, 0], sizes[absent] = _NOWHERE, 1
            found = _count_three(places, sizes, marks, begins, scratch, uses)
            layouts += found
            for level in range(depth):
                uses[position_of[taken[level]]] += found

        while option < end:
            on_top, on_bottom = body[0, position_of[option]], body[1, position_of[option]]
            fits = not fixed[ship_of[option]] and not (on_top & top | on_bottom & bottom)
            if fits and (on_top & bare_top) == bare_top and (on_bottom & bare_bottom) == bare_bottom:
                break
            option += 1
        if option < end:
            taken[depth], fixed[ship_of[option]] = option, 1
            depth, resume = depth + 1, 0
            claimed[depth, 0] = top | claim[0, position_of[option]]
            claimed[depth, 1] = bottom | claim[1, position_of[option]]
        else:
            depth -= 1
            if depth >= 0:
                resume = taken[depth] + 1
                fixed[ship_of[taken[depth]]] = 0
    return layouts
