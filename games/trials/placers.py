"""Where the arena's fleets come from. A placer gives the layout for a game, by its number."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import accumulate
from random import Random

from ai import people
from ai.chart import Chart
from ai.counting.layouts import Layouts, TooSlow, count
from ai.counting.positions import positions_of
from ai.habits import ANYWHERE, HABITS, Style, styles_on
from ai.opponent import Layout
from ai.placing import hide_fleet
from core.board import Board, Squares, positions
from games.engine.layouts import is_crowded, random_layout
from games.engine.rules import Rules
from games.play.charts import empty_chart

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
        return hide_fleet(empty_chart(rules), rng) or _draw(rules, "uniform", game, rng)
    if habit == PEOPLE:
        return draw_weighted(rules, people.ship_weight, rng)
    style = rng.choice(styles_on(rules.board)[habit])
    if style is ANYWHERE:
        return random_layout(rules, rng)
    return draw_in_style(empty_chart(rules), style, rng)


def draw_weighted(rules: Rules, weight: Callable[[Board, Squares], float], rng: Random) -> Layout:
    """A layout is as likely as the product of its ships' weights. Any clash discards the whole of it."""
    board, lengths = rules.board, rules.lengths
    draws = [(positions(board, length), _running_weights(board, length, weight)) for length in lengths]
    while True:
        ships, blocked = [], 0
        for lying, running in draws:
            [ship] = rng.choices(lying, cum_weights=running)
            if ship & blocked:
                break
            ships.append(ship)
            blocked |= ship if rules.may_touch else board.with_ring(ship)
        else:
            return tuple(ships)


@cache
def _running_weights(board: Board, length: int, weight: Callable[[Board, Squares], float]) -> list[float]:
    return list(accumulate(weight(board, ship) for ship in positions(board, length)))


def draw_in_style(empty: Chart, style: Style, rng: Random) -> Layout:
    """Every layout of the style is equally likely.

    Discarding fleets that clash would take millions of tries in a crowded style. Instead each ship
    takes a position in proportion to the layouts that use it, and is then charted as sunk.
    """
    placed: Layout = ()
    table = positions_of(empty)
    for index, length in enumerate(empty.afloat):
        chart = replace(empty, sunk=placed, afloat=empty.afloat[index:])
        layouts = count(chart, style) if index > 1 else _count_and_keep(chart, style)
        placed += tuple(rng.choices(table.all, (layouts.by_position * (length == table.length)).tolist()))
    return placed


@cache
def _count_and_keep(chart: Chart, style: Style) -> Layouts:
    return count(chart, style)


def can_draw(rules: Rules, habit: str) -> bool:
    """Whether fleets of this habit fit the board, and can be drawn quickly."""
    if habit in ("uniform", HIDDEN):
        return True
    if habit == PEOPLE:
        return not is_crowded(rules)
    try:
        return all(
            count(empty_chart(rules), style, effort=2).total for style in styles_on(rules.board)[habit]
        )
    except TooSlow:
        return False
