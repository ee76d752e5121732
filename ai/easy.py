"""Easy fires at random until it hits, then next to its open hits."""

from random import Random

from ai.chart import Chart
from ai.leads import leads
from core.board import Square, Squares, any_of


def targets(chart: Chart) -> Squares:
    return follow(chart) if chart.hits else search(chart)


def salvo(chart: Chart, size: int, rng: Random) -> list[Square]:
    return best_first(chart, [follow(chart), search(chart)], size, rng)


def best_first(chart: Chart, choices: list[Squares], size: int, rng: Random) -> list[Square]:
    """Untried squares from the first of these sets while it lasts, then from the next, and at last any."""
    squares: list[Square] = []
    taken = chart.fired
    for choice in (*choices, chart.board.everywhere):
        while len(squares) < size and choice & ~taken:
            squares.append(any_of(choice & ~taken, rng))
            taken |= 1 << squares[-1]
    return squares


def search(chart: Chart) -> Squares:
    return chart.board.room_for(min(chart.afloat), chart.free)


def follow(chart: Chart) -> Squares:
    squares = 0
    for _, next_to_hits in leads(chart):
        squares |= next_to_hits
    return squares
