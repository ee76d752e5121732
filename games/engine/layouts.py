"""Random layouts, in bounded time, for any rules that a table is allowed.

Where there is room, each ship is put down anywhere and any clash discards the whole layout. That makes every
layout exactly as likely. On a crowded board it would take millions of tries, so `crowded_layouts` takes over.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from math import ceil, prod, sqrt
from random import Random
from typing import NamedTuple

from core.board import Board, Squares, each, positions
from games.engine import crowded_layouts
from games.engine.crowded_layouts import Layout, Shape
from games.engine.rules import Rules

# A crowded ruleset takes hundreds of tries, and a call to the secure source costs more than a try.
TRIES_A_CALL = 16
# There is room if this many tries give at least three layouts. `ten_ship` gets about eight.
_TRIAL_TRIES = 3_200
_MOST_TRIES = 48_000


def random_layout(rules: Rules, rng: Random) -> Layout:
    """The squares of each ship, in the order of the rules."""
    shape = _shape(rules)
    even = next(_even_layouts(shape, rng, _MOST_TRIES), None) if has_room(shape) else None
    return even or crowded_layouts.draw(shape, rng)


def can_be_drawn(rules: Rules) -> bool:
    """For a fleet that takes no more squares than the board has. The answer never varies."""
    return has_room(_shape(rules)) or crowded_layouts.can_be_drawn(_shape(rules))


def is_crowded(rules: Rules) -> bool:
    return not has_room(_shape(rules))


def _shape(rules: Rules) -> Shape:
    return Shape(rules.board, rules.lengths, rules.may_touch)


@lru_cache(1024)
def has_room(shape: Shape) -> bool:
    return len(list(islice(_even_layouts(shape, Random(0), _TRIAL_TRIES), 3))) == 3


def _even_layouts(shape: Shape, rng: Random, most_tries: int) -> Iterator[Layout]:
    """A try is one digit for each ship, and each legal layout is spelt by exactly one string of digits."""
    draws, tries = _draws(shape), 1 if shape.may_touch else TRIES_A_CALL
    strings = prod(draw.base for draw in draws)
    for _ in range(most_tries // tries):
        batch = rng.randrange(strings**tries)
        for _ in range(tries):
            batch, digits = divmod(batch, strings)
            if layout := _spelt_by(digits, draws, shape.board):
                yield layout


class _Draw(NamedTuple):
    """A ship's digit is below `base`. It picks one of `ships`, or with `among_free` a free square."""

    ships: list[tuple[Squares, Squares]]
    base: int
    among_free: bool


@lru_cache(64)
def _draws(shape: Shape) -> list[_Draw]:
    """One-square ships that may not touch are drawn among the free squares, of which there are few.

    Their base must not depend on where the earlier ships lie, so it is a bound on the free squares.
    Grow each square into a 2x2 block, on a board one larger each way. Ships that do not touch then take
    2(length + 1) cells each and share none, and n free squares take at least (sqrt(n) + 1)^2 of the rest.
    """
    draws, cells = [], (shape.board.columns + 1) * (shape.board.rows + 1)
    for length in shape.lengths:
        ships, among_free = _lying(shape.board, length, shape.may_touch), length == 1 and not shape.may_touch
        draws.append(
            _Draw(ships, cells + 1 - ceil(sqrt(4 * cells)) if among_free else len(ships), among_free)
        )
        cells -= 2 * (length + 1)
    return draws


@lru_cache(128)
def _lying(board: Board, length: int, may_touch: bool) -> list[tuple[Squares, Squares]]:
    """Each position, in the order of its first square, with the squares that it denies to other ships."""
    ships = sorted(positions(board, length), key=lambda ship: ship & -ship)
    return [(ship, ship if may_touch else board.with_ring(ship)) for ship in ships]


def _spelt_by(digits: int, draws: list[_Draw], board: Board) -> Layout | None:
    layout = []
    blocked = 0
    for ships, base, among_free in draws:
        digits, index = divmod(digits, base)
        if among_free:
            free = board.everywhere & ~blocked
            if index >= free.bit_count():
                return None
            index = next(islice(each(free), index, None))
        ship, denied = ships[index]
        if ship & blocked:
            return None
        blocked |= denied
        layout.append(ship)
    return tuple(layout)
