"""Where open hits lead, taking one ship at a time: as far as Easy and Normal reason."""

from collections.abc import Iterator

from ai.chart import Chart
from core.board import Squares, each, positions_through


def leads(chart: Chart) -> Iterator[tuple[Squares, Squares]]:
    """For each way in which a wounded ship could lie: the hits on it, and its squares next to those."""
    board, hits, closed = chart.board, chart.hits, ~chart.free
    for length in set(chart.afloat):
        for hit in each(hits):
            for position in positions_through(board, length)[hit]:
                if position & closed:
                    continue
                wounds = position & hits
                # A ship that was hit on every square would have sunk.
                if wounds != position and (chart.may_touch or board.with_ring(position) & hits == wounds):
                    yield wounds, board.beside(wounds) & position & ~hits
