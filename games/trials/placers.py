"""Where the arena's fleets come from. A placer gives the layout for a game, by its number."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import accumulate
from random import Random

from ai import people
from ai.chart import Chart
from ai.counted_board import COUNTED_BOARD, POSITIONS
from ai.counting.layouts import Layouts, count
from ai.counting.positions import ALL, LENGTH
from ai.habits import ANYWHERE, HABITS, Style
from ai.opponent import Layout
from ai.placing import hide_fleet
from core.board import Squares
from games.engine.fleets import random_fleet
from games.engine.rules import Rules
from games.trials.solitaire import lengths_of

Placer = Callable[[int, Random], Layout]

# The way in which Hard places its own fleet.
HIDDEN = "hidden"
# A model of the way in which people do.
PEOPLE = "people"
PLACINGS = (*HABITS, HIDDEN, PEOPLE)


def by_habit(rules: Rules, habit: str) -> Placer:
    return partial(_draw, rules, habit)


def from_list(layouts: Sequence[Layout]) -> Placer:
    """Each layout in turn, starting again when they run out."""
    return partial(_next_of, layouts)


def _next_of(layouts: Sequence[Layout], game: int, rng: Random) -> Layout:
    return layouts[game % len(layouts)]


def _draw(rules: Rules, habit: str, game: int, rng: Random) -> Layout:
    if habit == HIDDEN:
        return hide_fleet(lengths_of(rules), rules.may_touch, rng)
    if habit == PEOPLE:
        return draw_weighted(rules, people.ship_weight, rng)
    style = rng.choice(HABITS[habit])
    if style is ANYWHERE:
        return tuple(ship.squares for ship in random_fleet(rules, rng))
    return draw_in_style(lengths_of(rules), rules.may_touch, style, rng)


def draw_weighted(rules: Rules, weight: Callable[[Squares], float], rng: Random) -> Layout:
    """A layout is as likely as the product of its ships' weights. Any clash discards the whole of it."""
    draws = [(POSITIONS[length], _running_weights(length, weight)) for length in lengths_of(rules)]
    while True:
        ships, blocked = [], 0
        for positions, running in draws:
            [ship] = rng.choices(positions, cum_weights=running)
            if ship & blocked:
                break
            ships.append(ship)
            blocked |= ship if rules.may_touch else COUNTED_BOARD.with_ring(ship)
        else:
            return tuple(ships)


@cache
def _running_weights(length: int, weight: Callable[[Squares], float]) -> list[float]:
    return list(accumulate(map(weight, POSITIONS[length])))


def draw_in_style(lengths: tuple[int, ...], may_touch: bool, style: Style, rng: Random) -> Layout:
    """Every layout of the style is equally likely.

    Discarding fleets that clash would take millions of tries in a crowded style. Instead each ship
    takes a position in proportion to the layouts that use it, and is then charted as sunk.
    """
    placed: Layout = ()
    for index, length in enumerate(lengths):
        chart = Chart(0, 0, placed, lengths[index:], may_touch)
        layouts = count(chart, style) if index > 1 else _count_and_keep(chart, style)
        placed += tuple(rng.choices(ALL, (layouts.by_position * (length == LENGTH)).tolist()))
    return placed


@cache
def _count_and_keep(chart: Chart, style: Style) -> Layouts:
    return count(chart, style)
