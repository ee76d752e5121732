from dataclasses import fields
from functools import partial
from math import prod
from random import Random
from statistics import fmean

import numpy as np
import pytest

from ai import people
from ai.chart import Chart
from ai.counting.layouts import count
from ai.expert import aiming
from ai.expert.estimate import estimate
from ai.expert.expectations import expect
from ai.opponent import STRANGER, Opponent
from ai.symmetry import images
from core.board import each
from games.engine.rules import CLASSIC
from games.trials.placers import by_habit, draw_weighted
from games.trials.shooters import density_targets
from games.trials.solitaire import chart_of, shots
from tests.ai.brute_force import every_layout
from tests.ai.charts import TABLE, drawn, each_ruleset, lengths_of, squares, uniform_layouts
from tests.support.board import BOARD

EMPTY = drawn("", lengths_of(CLASSIC.rules))
DESTROYERS = np.array([ship.bit_count() == 2 for ship in TABLE.all])


def needed(layout, rules=CLASSIC.rules, opponent=STRANGER):
    fired = shots(layout, rules, lambda chart: aiming.targets(chart, opponent), Random(1))
    return len(list(fired))


def turned(layout, way):
    return tuple(images(BOARD, ship)[way] for ship in layout)


@each_ruleset
def test_estimates_are_close_to_the_exact_counts(rules):
    errors, ratios = [], []
    for layout in uniform_layouts(rules, 3):
        for chart, _ in shots(layout, rules, density_targets, Random(1)):
            # Earlier charts are slow to count exactly.
            if len(chart.sunk) >= (1 if rules.may_touch else 3):
                exact, found = count(chart), estimate(chart, 1.0 * TABLE.allowed(chart), not rules.may_touch)
                error = TABLE.by_square(found.unhit + found.wounded - exact.by_position / exact.total)
                errors.append(abs(error).max())
                ratios.append(abs(np.log(found.total / exact.total)))
    assert np.median(errors) < 0.015
    assert fmean(ratios) < 0.08


def test_weights_count_for_each_ship_and_hits_may_be_on_two():
    chart = drawn(". ..o .xx.o ..o", (3, 2))
    layouts = {
        layout: prod(map(partial(people.ship_weight, BOARD), layout)) for layout in every_layout(chart)
    }
    total = sum(layouts.values())
    exact = [
        sum(weight for ships, weight in layouts.items() if sum(ships) >> at & 1) for at in range(BOARD.area)
    ]
    found = estimate(
        chart, TABLE.allowed(chart) * [people.ship_weight(BOARD, ship) for ship in TABLE.all], apart=False
    )
    assert found.total == pytest.approx(total, rel=0.02)
    assert TABLE.by_square(found.unhit + found.wounded) == pytest.approx(np.array(exact) / total, abs=0.01)


def test_its_search_for_a_destroyer_is_shorter_than_the_likeliest_squares():
    def mean_misses(aim):
        """Over every place for the destroyer, and some ways of breaking ties."""
        misses = 0
        for seed in range(5):
            fired, rng = 0, Random(seed)
            while left := (TABLE.allowed(chart := Chart(fired, 0, (), (2,), True, BOARD)) & DESTROYERS).sum():
                fired |= 1 << rng.choice(list(each(aim(chart))))
                misses += left / DESTROYERS.sum() / 5
        return misses

    assert mean_misses(aiming.targets) < mean_misses(density_targets) - 0.1


def test_it_expects_a_person_in_the_corners_until_the_shots_say_otherwise():
    def corner(chart, human):
        return aiming.chances(chart, Opponent(human))[BOARD.area - 1]

    assert corner(EMPTY, human=False) < 0.1 < 0.14 < corner(EMPTY, human=True)
    central = tuple(
        BOARD.block(range(row, row + 1), range(3, 3 + length)) for row, length in ((2, 3), (4, 5), (6, 4))
    )
    unlike_people = Chart(0, 0, central, (3, 2), True, BOARD)
    lead = [corner(chart, True) / corner(chart, False) for chart in (unlike_people, EMPTY)]
    assert lead[0] < 1.4 < 1.6 < lead[1]


def test_what_it_knows_has_no_field_for_the_present_fleet():
    assert [field.name for field in fields(Opponent)] == ["human", "fleets"]


@each_ruleset
def test_a_layout_is_known_again_however_it_is_turned(rules):
    [layout] = uniform_layouts(rules, 1)
    opponent = Opponent(fleets=(layout, turned(layout, 3)))
    for way in range(8):
        assert needed(turned(layout, way), rules, opponent) <= sum(lengths_of(rules)) + 8


def test_a_leaning_is_learnt():
    def on_the_diagonal(board, ship):
        return 0.5 ** min(abs(square // 10 - square % 10) for square in each(ship))

    rng = Random(1)
    fleets = [draw_weighted(CLASSIC.rules, on_the_diagonal, rng) for _ in range(50)]
    opponent = Opponent(fleets=tuple(fleets[:30]))
    assert fmean(needed(fleet) - needed(fleet, opponent=opponent) for fleet in fleets[30:]) > 3


def test_trust_in_a_repeat_is_earned_and_soon_lost():
    def trust(*fleets):
        expected = expect(Opponent(fleets=fleets), EMPTY.opening)
        return sum(repeat.chance for repeat in expected.repeats)

    usual, *others = uniform_layouts(CLASSIC.rules, 11)
    assert trust(usual) < 0.1 < 0.8 < trust(*[usual] * 20)
    assert trust(*[usual] * 20, others[0]) < 0.3
    assert trust(*[usual] * 20, *others) < 0.11


def test_fleets_of_another_ruleset_are_ignored():
    other = Opponent(fleets=((squares("A1 B1"), squares("J10")),) * 3)
    assert aiming.chances(EMPTY, other).tolist() == aiming.chances(EMPTY).tolist()


@each_ruleset
def test_it_finishes_every_fleet_whatever_it_has_learnt(rules):
    rng = Random(1)
    odd = [by_habit(rules, habit)(0, rng) for habit in ("ring", "bunched", "uniform")]
    for learnt in odd[:2]:
        opponent = Opponent(human=True, fleets=(learnt,) * 60)
        for layout in odd:
            assert needed(layout, rules, opponent) < 90


@each_ruleset
def test_it_has_a_shot_on_charts_that_it_would_never_make(rules):
    """Shots at random leave many ships wounded, and at last only their squares."""
    rng = Random(1)
    for layout in uniform_layouts(rules, 3):
        fired = 0
        for square in rng.sample(range(BOARD.area), BOARD.area):
            if (chart := chart_of(layout, fired, rules)).afloat:
                chosen = aiming.targets(chart)
                assert chosen
                assert chosen & BOARD.everywhere & ~fired == chosen
            fired |= 1 << square
