"""Normal searches on a checkerboard, and follows a line of hits until the ship sinks."""

from random import Random

from ai import easy
from ai.chart import Chart
from ai.leads import leads
from core.board import Square, Squares


def targets(chart: Chart) -> Squares:
    return _follow(chart) if chart.hits else _search(chart)


def salvo(chart: Chart, size: int, rng: Random) -> list[Square]:
    choices = [_follow(chart), easy.follow(chart), _search(chart), easy.search(chart)]
    return easy.best_first(chart, choices, size, rng)


def _follow(chart: Chart) -> Squares:
    """Extend the longest line of hits that one ship could explain.

    A line across touching ships is soon closed at both ends. No ship explains it then, and its
    hits are followed one by one.
    """
    longest = squares = 0
    for wounds, next_to_hits in leads(chart):
        line = wounds.bit_count()
        if line > longest:
            longest, squares = line, next_to_hits
        elif line == longest:
            squares |= next_to_hits
    return squares


def _search(chart: Chart) -> Squares:
    """Either colour finds every ship longer than one square, so take the one with less left to try.

    Shots at a colour keep it the smaller one, and a tie is left to chance: no fixed colour is
    safe for an opponent's one-square ships.
    """
    room = chart.board.room_for(min((length for length in chart.afloat if length > 1), default=1), chart.free)
    dark, light = room & chart.board.dark, room & ~chart.board.dark
    if max(chart.afloat) == 1 or dark.bit_count() == light.bit_count():
        return room
    return min(dark, light, key=int.bit_count)
