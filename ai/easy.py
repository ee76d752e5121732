"""Easy fires at random until it hits, then next to its open hits."""

from ai.chart import Chart
from ai.leads import leads
from core.board import Squares


def targets(chart: Chart) -> Squares:
    if not chart.hits:
        return chart.board.room_for(min(chart.afloat), chart.free)
    squares = 0
    for _, next_to_hits in leads(chart):
        squares |= next_to_hits
    return squares
