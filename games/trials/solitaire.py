"""One shooter against one fleet that never fires back."""

from collections.abc import Iterator
from random import Random

from ai.chart import Chart
from ai.opponent import Layout
from ai.players import Aim
from core.board import Square, Squares, any_of
from games.engine.rules import Rules


def chart_of(layout: Layout, fired: Squares, rules: Rules) -> Chart:
    """What the shooter knows after firing at these squares."""
    occupied = sum(layout)
    sunk = tuple(ship for ship in layout if ship & fired == ship)
    afloat = tuple(ship.bit_count() for ship in layout if ship not in sunk)
    return Chart(
        fired & ~occupied, (fired & occupied) - sum(sunk), sunk, afloat, rules.may_touch, rules.board
    )


def shots(layout: Layout, rules: Rules, aim: Aim, rng: Random) -> Iterator[tuple[Chart, Square]]:
    """Each shot and the chart that it was chosen from, until the fleet is sunk."""
    fired = 0
    while (chart := chart_of(layout, fired, rules)).afloat:
        square = any_of(aim(chart), rng)
        if fired >> square & 1:
            raise RuntimeError(f"The shooter fired at {chart.board.names[square]} twice.")
        yield chart, square
        fired |= 1 << square
