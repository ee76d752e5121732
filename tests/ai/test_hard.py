from functools import partial
from random import Random
from statistics import mean

import numpy as np
import pytest

from ai import hard, normal
from ai.chart import Chart, ImpossibleChart
from ai.counting import layouts as counting
from ai.habits import HABITS
from ai.players import chances
from ai.symmetry import images, standard_form
from games.engine.rules import CLASSIC
from games.play.charts import empty_chart
from games.trials.placers import by_habit
from games.trials.solitaire import shots
from tests.ai.brute_force import every_layout, on_each_square
from tests.ai.charts import STYLES, TABLE, drawn, each_ruleset, lengths_of, named, uniform_layouts
from tests.support.board import BOARD

LOPSIDED = [
    drawn("...o .x.. o...", (3, 2)),
    drawn("AAA.. ..... ...o. x....", (3,), may_touch=False),
    drawn("AA..o B.... B...x", (4, 2)),
]


def turned_every_way(chart):
    for misses, hits, *sunk in zip(
        *map(partial(images, BOARD), (chart.misses, chart.hits, *chart.sunk)), strict=True
    ):
        yield Chart(misses, hits, tuple(sunk), chart.afloat, chart.may_touch, BOARD)


@pytest.mark.parametrize("lopsided", LOPSIDED)
def test_chances_are_shares_of_all_layouts_whichever_way_the_board_is_turned(lopsided):
    for chart in turned_every_way(lopsided):
        layouts = every_layout(chart)
        assert chances(chart) == [
            0.0 if chart.fired >> square & 1 else count / len(layouts)
            for square, count in enumerate(on_each_square(layouts))
        ]


@pytest.mark.parametrize("lopsided", LOPSIDED)
def test_a_chart_and_its_images_have_one_standard_form(lopsided):
    charts = set(turned_every_way(lopsided))
    assert len(charts) == 8
    assert len({standard_form(chart)[0] for chart in charts}) == 1


@pytest.mark.parametrize("habit", HABITS)
def test_every_habit_looks_the_same_from_every_side(habit):
    styles = {frozenset(filter(style.suits, TABLE.all)) for style in STYLES[habit]}
    for positions in styles:
        assert set(map(frozenset, zip(*map(partial(images, BOARD), positions), strict=True))) <= styles


def test_a_chart_that_nothing_fits_has_no_chances():
    with pytest.raises(ImpossibleChart, match="fit nowhere"):
        chances(drawn("xo o", (2,)))


@pytest.mark.parametrize("chart", [drawn(".x.. ..o.", (5, 4)), drawn("AAAAA ..o", (4,))])
def test_habits_are_weighed_by_bayes_rule(chart):
    priors = (("ring", 0.1), ("apart", 0.2), ("half", 0.3))
    at_first, now = every_layout(drawn("", (5, 4))), every_layout(chart)
    evidence, hits = 0, np.zeros(100)
    for habit, prior in (("uniform", 0.4), *priors):
        for style in STYLES[habit]:
            each_layout = prior / len(STYLES[habit]) / sum(map(partial(style.admits, BOARD), at_first))
            fitting = [ships for ships in now if style.admits(BOARD, ships + chart.sunk)]
            evidence += each_layout * len(fitting)
            hits += each_layout * np.array(on_each_square(fitting))
    expected = [0 if chart.fired >> square & 1 else hits[square] / evidence for square in range(100)]
    assert hard.chances(chart, priors)[0] == pytest.approx(expected)


def test_the_four_centre_squares_tie_on_an_empty_classic_board():
    assert named(hard.targets(empty_chart(CLASSIC.rules), priors=())) == "E5 F5 E6 F6"


def test_after_three_ships_on_the_rim_hard_looks_there_for_the_rest():
    chart = drawn("AAAAA.BBBB . C C C", (3, 2))
    assert hard.targets(chart) & BOARD.rim == hard.targets(chart) > 0
    assert hard.targets(chart, priors=()) & BOARD.rim == 0


def test_hard_sinks_ring_fleets_far_sooner_than_normal():
    rng = Random(7)
    layouts = [by_habit(CLASSIC.rules, "ring")(game, rng) for game in range(6)]
    by_hard, by_normal = (
        mean(len(list(shots(layout, CLASSIC.rules, aim, rng))) for layout in layouts)
        for aim in (hard.targets, normal.targets)
    )
    assert by_hard < by_normal - 10


@each_ruleset
def test_hard_finishes_a_game_firing_only_where_a_ship_can_be(rules):
    # Without the longest ships, whose counts take most of a game's time.
    layout = uniform_layouts(rules, 1)[0][len(lengths_of(rules)) // 3 :]
    for chart, square in shots(layout, rules, hard.targets, Random(8)):
        assert chances(chart)[square] > 0


@each_ruleset
def test_a_ranked_rulesets_opening_is_counted_and_not_sampled(rules):
    assert counting.count(empty_chart(rules), effort=0.9).total > 10**10
