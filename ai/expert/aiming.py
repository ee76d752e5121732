"""Expert weighs what it expects by what fits the chart, and takes the square with the best traits."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np

from ai.chart import Chart, ImpossibleChart
from ai.counted_board import AREA, COUNTED_BOARD, LENGTHS
from ai.counting.positions import ALL, Floats, allowed, by_square, flags_of, likeliest
from ai.expert.estimate import estimate
from ai.expert.expectations import NUMBERS, Repeat, expect
from ai.expert.traits import TRAITS, describe
from ai.opponent import STRANGER, Opponent
from core.board import Squares

# What each trait is worth at each stage. tests/bench/computer_traits.py writes the file.
_LEARNT = json.loads(Path(__file__).with_name("worths.json").read_text())
WORTHS = {fleets: np.array([table[trait] for trait in TRAITS]).T for fleets, table in _LEARNT.items()}
# Memory can lead to hits all over the board, and each one left open multiplies the ways to cover them.
_MANY_HITS = 3


def targets(chart: Chart, opponent: Opponent = STRANGER) -> Squares:
    unhit, wounded = _positions(chart, opponent)
    traits, considered = np.zeros((AREA, len(TRAITS))), np.zeros(AREA, np.bool_)
    ships = np.bincount(chart.afloat, minlength=LENGTHS.stop)
    stage = describe(
        unhit, wounded, flags_of(chart.fired), ships, int(not chart.may_touch), traits, considered
    )
    if not considered.any():
        raise ImpossibleChart("The ships afloat fit nowhere on this chart.")
    if (
        chart.hits.bit_count() >= _MANY_HITS
        and (near := considered & flags_of(COUNTED_BOARD.beside(chart.hits))).any()
    ):
        considered = near
    fleets = "apart" if not chart.may_touch else "people" if opponent.human else "touching"
    scores = (traits * WORTHS[fleets][stage]).sum(axis=1)
    return likeliest(np.where(considered, scores - scores[considered].min() + 1, 0), chart.fired)


def chances(chart: Chart, opponent: Opponent = STRANGER) -> Floats:
    """The chance, as Expert sees it, that each square has a ship afloat on it."""
    return by_square(np.add(*_positions(chart, opponent)))


def _positions(chart: Chart, opponent: Opponent) -> tuple[Floats, Floats]:
    """The chance that each position has a ship that is not yet hit, and a wounded one."""
    lengths = tuple(sorted((*chart.afloat, *map(int.bit_count, chart.sunk))))
    spreads, repeats = expect(opponent, lengths, chart.may_touch)
    total, unhit, wounded = 0.0, np.zeros(len(ALL)), np.zeros(len(ALL))
    room = allowed(chart)
    for spread in spreads:
        if chance := spread.chance(chart.sunk):
            apart = spread.style.apart and chart.may_touch
            open_to_it = allowed(replace(chart, may_touch=False)) if apart else room
            found = estimate(chart, spread.weights * open_to_it, apart or not chart.may_touch)
            chance *= found.total
            total += chance
            unhit += chance * found.unhit
            wounded += chance * found.wounded
    for repeat in repeats:
        if _fits(repeat, chart):
            total += repeat.chance
            for ship in set(repeat.ships).difference(chart.sunk):
                (wounded if ship & chart.hits else unhit)[NUMBERS[ship]] += repeat.chance
    if not total:
        raise ImpossibleChart("The ships afloat fit nowhere on this chart.")
    return unhit / total, wounded / total


def _fits(repeat: Repeat, chart: Chart) -> bool:
    if repeat.occupied & chart.misses or chart.hits & ~repeat.occupied:
        return False
    fired = chart.fired
    return {ship for ship in repeat.ships if not ship & ~fired} == set(chart.sunk)
