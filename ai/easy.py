"""Easy fires at random until it hits, then next to its open hits."""

from ai.board import Squares, room_for
from ai.chart import Chart
from ai.leads import leads


def targets(chart: Chart) -> Squares:
    if not chart.hits:
        return room_for(min(chart.afloat), chart.free)
    squares = 0
    for _, next_to_hits in leads(chart):
        squares |= next_to_hits
    return squares
