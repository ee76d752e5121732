from random import Random

import pytest

from ai.board import BOARD
from ai.chart import Chart, ImpossibleChart
from ai.players import LEVELS, choose_square
from games.arena.solitaire import chart_of
from games.engine.squares import NAMES
from tests.ai.charts import drawn, squares


@pytest.mark.parametrize("level", LEVELS)
def test_moving_the_unhit_ships_cannot_change_the_choice(level):
    wounded, fired = squares("C3 D3 E3"), squares("D3 A1 H8")
    one = (wounded, squares("A9 B9"), squares("J1 J2 J3 J4"))
    other = (wounded, squares("D4 D5"), squares("A6 B6 C6 D6"))
    for seed in range(10):
        first, second = (
            choose_square(chart_of(layout, fired, True), level, Random(seed)) for layout in (one, other)
        )
        assert first == second


@pytest.mark.parametrize("level", LEVELS)
def test_equally_good_squares_are_all_chosen(level):
    chart, rng = drawn("x", afloat=(2,)), Random(1)
    assert {NAMES[choose_square(chart, level, rng)] for _ in range(30)} == {"B1", "A2"}


def test_an_unknown_level_is_named():
    with pytest.raises(ValueError, match="no level 'brutal'"):
        choose_square(drawn("", afloat=(2,)), "brutal", Random(1))


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize(
    ("chart", "complaint"),
    [
        (drawn("AA", afloat=()), "Every ship is sunk"),
        (drawn("xo o", afloat=(2,)), "fit nowhere"),
        (Chart(BOARD - 1, 0, (), (2,), True), "fit nowhere"),
    ],
)
def test_a_chart_with_nothing_to_fire_at_is_refused(level, chart, complaint):
    with pytest.raises(ImpossibleChart, match=complaint):
        choose_square(chart, level, Random(1))
