"""One shooter against one fleet that never fires back."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from random import Random
from typing import NamedTuple

from ai.chart import Chart
from ai.opponent import Layout
from ai.players import Aim
from core.board import Square, Squares, any_of
from games.engine.fleets import fleet_on
from games.engine.rules import AFLOAT, Rules
from games.engine.state import Side
from games.play.charts import named_hits

# From a chart, to this many different squares.
Call = Callable[[Chart, int], list[Square]]


class Called(NamedTuple):
    """A salvo or a single shot, the chart that it was chosen from, and its turn, counting from 1."""

    chart: Chart
    squares: list[Square]
    turn: int


def chart_of(layout: Layout, fired: Squares, rules: Rules) -> Chart:
    """What the shooter knows after firing at these squares."""
    occupied = sum(layout)
    sunk = tuple(ship for ship in layout if ship & fired == ship)
    afloat = tuple(ship.bit_count() for ship in layout if ship not in sunk)
    chart = Chart(
        fired & ~occupied, (fired & occupied) - sum(sunk), sunk, afloat, rules.may_touch, rules.board
    )
    if not rules.hits_name_ship:
        return chart
    return replace(chart, named=named_hits(rules, Side(fleet=fleet_on(rules, layout), struck=fired)))


def calls(layout: Layout, rules: Rules, call: Call) -> Iterator[Called]:
    """Until the fleet is sunk. The shooter loses no ship, so a turn has as many shots as the first."""
    fired = turn = left = 0
    while (chart := chart_of(layout, fired, rules)).afloat:
        if not left:
            allowed = len(rules.fleet) if rules.shots == AFLOAT else rules.shots
            turn, left = turn + 1, min(allowed, rules.board.area - fired.bit_count())
        squares = call(chart, left if rules.together else 1)
        for square in squares:
            if fired >> square & 1:
                raise RuntimeError(f"The shooter fired at {chart.board.names[square]} twice.")
            fired |= 1 << square
        yield Called(chart, squares, turn)
        left -= len(squares)


def shots(layout: Layout, rules: Rules, aim: Aim, rng: Random) -> Iterator[tuple[Chart, Square]]:
    """Each shot, fired by itself, and the chart that it was chosen from."""
    for chart, [square], _ in calls(layout, rules, lambda chart, size: [any_of(aim(chart), rng)]):
        yield chart, square
