"""Where a random fleet lies: in bounded time, and with every legal layout equally likely if there is room."""

from functools import lru_cache
from itertools import islice
from math import sqrt
from random import Random

from seabattle_client._board import Position, nth_bit, positions
from seabattle_client._offline import crowded
from seabattle_client._rulesets import Ruleset

# There is room if this many seeded tries give this many layouts.
TRIAL_TRIES, ENOUGH = 6_000, 3
MOST_TRIES = 100_000


def random_layout(rules: Ruleset, rng: Random) -> list[Position]:
    """In the order of `rules.fleet`. A ValueError says why there is none."""
    require_room(rules)
    if not is_crowded(rules):
        draws = _draws(rules)
        for _ in range(MOST_TRIES):
            if layout := _one_try(rules, draws, rng):
                return layout
    return crowded.draw(rules, rng)


def require_room(rules: Ruleset) -> None:
    board = rules.board
    size = f"a board of {board.columns} by {board.rows}"
    advice = (
        f"Use a larger board, or fewer or shorter ships{'' if rules.touching else ', or let them touch'}."
    )
    if not rules.fleet:
        raise ValueError("A fleet needs at least one ship.")
    if (longest := max(kind.length for kind in rules.ships)) > max(board.columns, board.rows):
        raise ValueError(f"A ship of {longest} squares is too long for {size}.")
    # Ships that may not touch each need half a square of margin all round, which may hang off the board.
    margin = 0 if rules.touching else 1
    needed = sum((kind.length + margin) * (1 + margin) for kind in rules.fleet)
    if needed > (board.columns + margin) * (board.rows + margin):
        raise ValueError(f"This fleet does not fit on {size}. {advice}")
    if is_crowded(rules) and crowded.known_layout(rules) is None:
        raise ValueError(f"This fleet could not be fitted on {size} in the time allowed. {advice}")


@lru_cache
def is_crowded(rules: Ruleset) -> bool:
    draws, rng = _draws(rules), Random(0)
    layouts = filter(None, (_one_try(rules, draws, rng) for _ in range(TRIAL_TRIES)))
    return len(list(islice(layouts, ENOUGH))) < ENOUGH


def _one_try(rules: Ruleset, draws: list[tuple[tuple[Position, ...], int]], rng: Random) -> list[Position]:
    """A clash discards the whole layout, and not only its last ship, so that all are equally likely."""
    taken, chosen = 0, []
    for ways, lots in draws:
        lot = int(rng.random() * lots)
        if lots < len(ways):
            free = ~taken & (1 << len(ways)) - 1
            lot = nth_bit(free, lot) if lot < free.bit_count() else len(ways)
        if lot >= len(ways) or ways[lot].body & taken:
            return []
        taken |= ways[lot].body if rules.touching else ways[lot].reach
        chosen.append(ways[lot])
    return chosen


@lru_cache
def _draws(rules: Ruleset) -> list[tuple[tuple[Position, ...], int]]:
    """For each ship, its positions and the number of lots that one is drawn from.

    Most ships have one lot for each position. A one-square ship that may touch no other would then seldom
    land on a free square, so it draws among the free squares alone. To keep every fleet equally likely, its
    number of lots must not depend on the ships before it: the free squares are padded with losing lots, up
    to the most that can ever be free.

    To find that most, give each ship half a square of margin all round. Ships then do not overlap, on a board
    one column and one row larger. n free squares with their margins take at least (sqrt(n) + 1) squared of
    the `room` that is left.
    """
    draws, room = [], (rules.board.columns + 1) * (rules.board.rows + 1)
    for kind in rules.fleet:
        ways, among_free = positions(rules.board, kind.length), kind.length == 1 and not rules.touching
        draws.append((ways, int((sqrt(room) - 1) ** 2) if among_free else len(ways)))
        room = max(room - 2 * (kind.length + 1), 0)
    return draws
