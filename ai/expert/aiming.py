"""Expert weighs what it expects by what fits the chart, and takes the square with the best traits.

Its estimates need open water, so on a crowded board it plays as Hard does.
"""

import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np

from ai import hard
from ai.chart import Chart, ImpossibleChart
from ai.counting.layouts import TooSlow
from ai.counting.positions import Floats, flags_of, likeliest, positions_of
from ai.expert.estimate import estimate
from ai.expert.expectations import Repeat, expect
from ai.expert.traits import TRAITS, describe, surroundings
from ai.opponent import STRANGER, Opponent
from ai.salvos import spread
from core.board import Square, Squares

# What each trait is worth at each stage. tests/bench/computer_traits.py writes the file.
_LEARNT = json.loads(Path(__file__).with_name("worths.json").read_text())
WORTHS = {fleets: np.array([table[trait] for trait in TRAITS]).T for fleets, table in _LEARNT.items()}
# Memory can lead to hits all over the board, and each one left open multiplies the ways to cover them.
_MANY_HITS = 3
# The share of the board that a fleet may take, by whether ships may touch.
_MOST_CROWDED = {True: 0.25, False: 0.5}


def targets(chart: Chart, opponent: Opponent = STRANGER) -> Squares:
    if has_open_water(chart):
        with suppress(TooSlow, ImpossibleChart):
            return _best_by_traits(chart, opponent)
    return hard.targets(chart)


def salvo(chart: Chart, size: int, rng: Random, opponent: Opponent = STRANGER) -> list[Square]:
    """Its traits are for one shot at a time, so only what it expects of the opponent counts here."""
    if has_open_water(chart):
        with suppress(TooSlow, ImpossibleChart):
            return spread(chart, np.add(*by_position(chart, opponent)), size, rng)
    return hard.salvo(chart, size, rng)


def has_open_water(chart: Chart) -> bool:
    return chart.board.share_taken(chart.lengths, may_touch=chart.may_touch) <= _MOST_CROWDED[chart.may_touch]


def _best_by_traits(chart: Chart, opponent: Opponent) -> Squares:
    table, board = positions_of(chart), chart.board
    unhit, wounded = by_position(chart, opponent)
    traits, considered = np.zeros((board.area, len(TRAITS))), np.zeros(board.area, np.bool_)
    ships = np.bincount(chart.afloat, minlength=table.kinds)
    fired, gap = flags_of(board, chart.fired), int(not chart.may_touch)
    stage = describe(*surroundings(table), unhit, wounded, fired, ships, gap, traits, considered)
    if not considered.any():
        raise ImpossibleChart("The ships afloat fit nowhere on this chart.")
    if (
        chart.hits.bit_count() >= _MANY_HITS
        and (near := considered & flags_of(board, board.beside(chart.hits))).any()
    ):
        considered = near
    fleets = "apart" if not chart.may_touch else "people" if opponent.human else "touching"
    scores = (traits * WORTHS[fleets][stage]).sum(axis=1)
    return likeliest(chart, np.where(considered, scores - scores[considered].min() + 1, 0))


def chances(chart: Chart, opponent: Opponent = STRANGER) -> Floats:
    """The chance, as Expert sees it, that each square has a ship afloat on it."""
    return positions_of(chart).by_square(np.add(*by_position(chart, opponent)))


def by_position(chart: Chart, opponent: Opponent) -> tuple[Floats, Floats]:
    """The chance that each position has a ship that is not yet hit, and a wounded one."""
    table = positions_of(chart)
    spreads, repeats = expect(opponent, chart.opening)
    total, unhit, wounded = 0.0, np.zeros(len(table)), np.zeros(len(table))
    room = table.allowed(chart)
    for theory in spreads:
        if chance := theory.chance(table, chart.sunk):
            apart = theory.style.apart and chart.may_touch
            open_to_it = table.allowed(replace(chart, may_touch=False)) if apart else room
            found = estimate(chart, theory.weights * open_to_it, apart or not chart.may_touch)
            chance *= found.total
            total += chance
            unhit += chance * found.unhit
            wounded += chance * found.wounded
    for repeat in repeats:
        if _fits(repeat, chart):
            total += repeat.chance
            for ship in set(repeat.ships).difference(chart.sunk):
                (wounded if ship & chart.hits else unhit)[table.numbers[ship]] += repeat.chance
    if not total:
        raise ImpossibleChart("The ships afloat fit nowhere on this chart.")
    return unhit / total, wounded / total


def _fits(repeat: Repeat, chart: Chart) -> bool:
    if repeat.occupied & chart.misses or chart.hits & ~repeat.occupied:
        return False
    if any(
        ship & hits and ship.bit_count() != length for hits, length, _ in chart.named for ship in repeat.ships
    ):
        return False
    fired = chart.fired
    return {ship for ship in repeat.ships if not ship & ~fired} == set(chart.sunk)
