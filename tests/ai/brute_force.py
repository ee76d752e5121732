"""Every layout that fits a chart, listed one by one. It shares no geometry with `ai`."""

from collections import Counter

from core.board import each
from tests.support.board import ways_to_lie


def every_layout(chart):
    """The ships afloat in each layout. Ships of one length are alike, so they are listed in one order."""
    lengths = sorted(chart.afloat, reverse=True)
    wrecks = sum(chart.sunk)
    closed = chart.misses | (wrecks if chart.may_touch else chart.board.with_ring(wrecks))
    options = {
        length: [
            (ship.squares, ship.squares if chart.may_touch else ship.with_ring)
            for ship in ways_to_lie(chart.board, "any", length)
            if not ship.squares & closed and ship.squares & ~chart.hits
        ]
        for length in lengths
    }
    found = []

    def place(placed, blocked, bare):
        left = lengths[len(placed) :]
        if bare.bit_count() > sum(left) - len(left) or bare & blocked:
            return
        if not left:
            found.append(placed)
            return
        earliest = placed[-1] if placed and placed[-1].bit_count() == left[0] else 0
        for ship, claim in options[left[0]]:
            if ship > earliest and not ship & blocked:
                place((*placed, ship), blocked | claim, bare & ~ship)

    place((), 0, chart.hits)
    return found


def on_each_square(layouts, area=100):
    counts = [0] * area
    for ship, times in Counter(ship for layout in layouts for ship in layout).items():
        for square in each(ship):
            counts[square] += times
    return counts
