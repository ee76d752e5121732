from random import Random

import pytest

from ai.chart import Chart, ImpossibleChart
from ai.players import LEVELS, choose_square
from games.engine.rules import CLASSIC
from games.engine.ships import Direction, ship_at
from games.engine.state import Side
from games.play.charts import chart_of
from tests.ai.charts import drawn, squares
from tests.support.board import BOARD, NAMES, parse_square


@pytest.mark.parametrize("level", LEVELS)
def test_moving_the_unhit_ships_cannot_change_the_choice(level):
    def side(*lying):
        fleet = tuple(
            ship_at(BOARD, "ship", length, parse_square(start), way) for length, start, way in lying
        )
        return Side(fleet=fleet, struck=squares("D3 A1 H8"))

    across, down = Direction
    one = side((3, "C3", across), (2, "A9", across), (4, "J1", down))
    other = side((3, "D2", down), (2, "E4", down), (4, "A6", across))
    for seed in range(10):
        first, second = (
            choose_square(chart_of(CLASSIC.rules, enemy), level, Random(seed)) for enemy in (one, other)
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
        (Chart(BOARD.everywhere - 1, 0, (), (2,), True, BOARD), "fit nowhere"),
    ],
)
def test_a_chart_with_nothing_to_fire_at_is_refused(level, chart, complaint):
    with pytest.raises(ImpossibleChart, match=complaint):
        choose_square(chart, level, Random(1))
