"""The ways in which the ships afloat can still lie together."""

from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from ai.chart import Chart, ImpossibleChart
from ai.counting import branching, scanning
from ai.counting.positions import ALL, Flags, Floats, allowed
from ai.habits import ANYWHERE, Style

# Each further ship would make branching a hundred times slower.
MOST_TOUCHING_SHIPS = 5


class Layouts(NamedTuple):
    """Ships of one length count as alike. `by_position` is how many layouts have a ship in each."""

    total: int
    by_position: Floats


def count(chart: Chart, style: Style = ANYWHERE) -> Layouts:
    """Count the layouts in this style that fit the chart. Its sunk ships must be in the style too."""
    if not style.admits(chart.sunk):
        return Layouts(0, np.zeros(len(ALL)))
    if not chart.may_touch:
        return Layouts(*scanning.count(allowed(chart) & _suiting(style), chart.afloat, chart.hits))
    if len(chart.afloat) > MOST_TOUCHING_SHIPS:
        raise ImpossibleChart(f"At most {MOST_TOUCHING_SHIPS} ships that may touch can be counted.")
    positions = allowed(replace(chart, may_touch=False) if style.apart else chart) & _suiting(style)
    return Layouts(*branching.count(positions, chart.afloat, chart.hits, may_touch=not style.apart))


@cache
def _suiting(style: Style) -> Flags:
    return np.array([position in style.positions for position in ALL])
