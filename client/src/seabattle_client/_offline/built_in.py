"""Three bots to measure others by. They draw on `random`, as an author's own would."""

import random
from collections import Counter
from collections.abc import Callable, Mapping

from seabattle_client._board import positions
from seabattle_client._chart import Chart
from seabattle_client._offline.fleets import position_of

# How many times more a position counts for each open hit that it explains.
HIT_WEIGHT = 30


def at_random(chart: Chart) -> str:
    return random.choice(chart.unfired)


def hunt(chart: Chart) -> str:
    """Beside a hit if there is one. Otherwise on a chequerboard, unless a one-square ship is afloat."""
    board, unfired = chart.board, set(chart.unfired)
    targets = [square for hit in chart.hits for square in chart.beside(hit) if square in unfired]
    if not targets and min(chart.afloat) > 1:
        targets = [square for square in chart.unfired if sum(board.row_and_column(square)) % 2]
    return random.choice(targets or chart.unfired)


def density(chart: Chart) -> str:
    """The square that the most positions cover, counting each ship afloat as if it were alone.

    It takes the squares already called in a salvo for misses, which spreads the salvo over different ships.
    """
    board, touching = chart.board, chart.rules.touching
    hits, closed = board.bits(chart.hits), board.bits(chart.misses + chart.called)
    for ship in chart.sunk:
        wreck = position_of(board, ship)
        closed |= wreck.body if touching else wreck.reach
    cover = dict.fromkeys(board.squares, 0)
    for length, ships in Counter(chart.afloat).items():
        suspects = _hits_by_ship(chart, length)
        for _, squares, body, reach in positions(board, length):
            if body & closed or (not touching and reach & hits & ~body):
                continue
            if body & hits and all(body & hits & ~own for own in suspects):
                continue
            weight = ships * HIT_WEIGHT ** (body & hits).bit_count()
            for square in squares:
                cover[square] += weight
    most = max(cover[square] for square in chart.unfired)
    return random.choice([square for square in chart.unfired if cover[square] == most])


def _hits_by_ship(chart: Chart, length: int) -> list[int]:
    """For each name that a ship of this length may have, the hits that could be on it."""
    return [
        chart.board.bits(hit for hit in chart.hits if chart.hit_names.get(hit, kind.name) == kind.name)
        for kind in chart.rules.ships
        if kind.length == length
    ]


BUILT_IN: Mapping[str, Callable[[Chart], str]] = {"random": at_random, "hunt": hunt, "density": density}
