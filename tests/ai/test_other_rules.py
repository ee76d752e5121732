"""Counting, sampling and salvos, on boards and fleets that no ruleset has."""

import weakref
from dataclasses import replace
from itertools import product
from random import Random
from statistics import fmean

import numpy as np
import pytest

from ai import hard
from ai.chart import Chart, NamedHits
from ai.counting.layouts import TooSlow, count, estimate
from ai.counting.positions import positions_of
from ai.expert import aiming
from ai.players import LEVELS, choose_salvo, quick_chances
from core.board import Board, each
from games.engine.layouts import random_layout
from games.engine.rules import CLASSIC, SALVO, TEN_SHIP
from games.play.charts import empty_chart
from games.trials.shooters import SALVOS
from games.trials.solitaire import calls, chart_of
from tests.ai.brute_force import every_layout, on_each_square
from tests.ai.charts import drawn, named, squares
from tests.support.house_rules import VARIETY, ruleset_for, table


def part_played(rules, rng, share):
    layout = random_layout(rules, rng)
    fired = sum(1 << square for square in range(rules.board.area) if rng.random() < share)
    return layout, chart_of(layout, fired, rules)


@pytest.mark.parametrize("touching", [True, False])
@pytest.mark.parametrize("size", [(5, 9), (9, 5), (20, 5), (6, 14)], ids=str)
def test_counts_equal_brute_force(size, touching):
    rules, rng = ruleset_for(table(*size, 7, 3, 2, 2, touching=touching)).rules, Random(1)
    for _ in range(8):
        _, chart = part_played(rules, rng, 0.45)
        total, by_position = count(chart)
        layouts = every_layout(chart)
        assert total == len(layouts) > 0
        assert positions_of(chart).by_square(by_position).tolist() == on_each_square(
            layouts, rules.board.area
        )


@pytest.mark.parametrize("share", [0, 0.15, 0.4])
@pytest.mark.parametrize("ruleset", [CLASSIC, TEN_SHIP], ids=["classic", "ten_ship"])
def test_a_sample_is_close_to_the_exact_count(ruleset, share):
    _, chart = part_played(ruleset.rules, Random(2), share)
    total, by_position = count(chart)
    error = positions_of(chart).by_square(estimate(chart) - by_position / total)
    assert abs(error).max() < 0.04


def test_chances_say_whether_they_were_counted():
    assert quick_chances(empty_chart(SALVO.rules))[1]
    rules = ruleset_for(VARIETY["20 by 12"]).rules
    odds, exact = quick_chances(empty_chart(rules))
    assert (exact, sum(odds)) == (False, pytest.approx(sum(rules.lengths)))


def test_a_board_too_crowded_to_sample_still_has_chances():
    chart = Chart(0, 0, (), (5,) * 20, True, Board(10, 10))
    assert sum(quick_chances(chart)[0]) > 50


@pytest.mark.parametrize("touching", [True, False])
def test_named_hits_leave_just_the_layouts_that_would_have_given_those_names(touching):
    ships = [{"name": "a", "length": 3}, {"name": "b", "length": 3}, {"name": "c", "length": 2, "count": 2}]
    asked = {"board": {"columns": 7, "rows": 6}, "ships": ships, "touching": touching, "hits_name_ship": True}
    rules, rng, narrowed = ruleset_for(asked).rules, Random(3), 0

    def gives_the_names(layout, chart):
        for hits, length, afloat in chart.named:
            under = [ship for ship in layout if ship & hits]
            if len(under) > afloat or any(
                ship.bit_count() != length or ship & chart.hits & ~hits for ship in under
            ):
                return False
        return True

    for _ in range(12):
        _, chart = part_played(rules, rng, 0.4)
        every = every_layout(chart)
        fitting = [layout for layout in every if gives_the_names(layout, chart)]
        assert count(chart).total == len(fitting) > 0
        narrowed += len(fitting) < len(every)
    assert narrowed > 4


def test_hard_uses_a_hits_name():
    chart = drawn(". ..o ox.. .o.", (5, 2))
    chart = replace(chart, misses=chart.misses | squares("B2"))
    assert hard.chances(chart)[0][25] < 0.9
    carrier = replace(chart, named=(NamedHits(chart.hits, 5, 1),))
    assert named(hard.targets(carrier)) == "C3 D3 E3 F3"


@pytest.mark.parametrize("level", LEVELS)
def test_a_salvo_has_different_untried_squares_even_when_few_could_hit(level):
    chart = drawn("xo .o", (2,))
    chosen = choose_salvo(chart, 5, level, Random(1))
    assert (len(set(chosen)), chosen[0]) == (5, 10)
    assert not set(chosen) & set(each(chart.fired))


@pytest.mark.parametrize("level", ["hard", "expert"])
def test_an_opening_salvo_is_spread_out(level):
    board = SALVO.rules.board
    called = sum(1 << square for square in choose_salvo(empty_chart(SALVO.rules), 5, level, Random(1)))
    assert not board.beside(called) & called


def test_a_set_needs_fewer_turns_than_the_likeliest_squares():
    rules = ruleset_for(table(8, 8, 4, 3, 2, shots=4, together=True)).rules
    layouts = [random_layout(rules, Random(seed)) for seed in range(60)]

    def turns(shooter):
        rng = Random(1)
        return fmean(
            len(list(calls(layout, rules, lambda chart, size: SALVOS[shooter](chart, size, rng))))
            for layout in layouts
        )

    assert np.diff([turns("hard"), turns("exact")]) > 0.2


def test_counting_many_wounded_ships_is_given_up():
    rules = ruleset_for(table(20, 20, *[10] * 20)).rules
    _, chart = part_played(rules, Random(1), 0.15)
    with pytest.raises(TooSlow):
        count(chart, effort=1)
    assert aiming.salvo(chart, 20, Random(1)) == hard.salvo(chart, 20, Random(1))


def test_a_worker_keeps_the_tables_of_only_a_few_boards():
    kept = weakref.WeakSet()
    for columns, rows in product(range(5, 14), repeat=2):
        chart = Chart(0, 0, (), (3, 2), columns % 2 == 0, Board(columns, rows))
        quick_chances(chart)
        kept.add(positions_of(chart))
    # `positions`, `scanning` and `branching` each keep 16, and those of `branching` may be for other boards.
    assert len(kept) <= 48
