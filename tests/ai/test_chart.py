import pytest

from ai.chart import Chart, ImpossibleChart
from tests.ai.charts import drawn, named, squares
from tests.support.board import BOARD


def test_nothing_wraps_round_the_edge():
    assert named(BOARD.beside(squares("J1 A10"))) == "I1 J2 A9 B10"
    assert named(BOARD.room_for(3, squares("I1 J1 A2 C5 C6 C7 D5"))) == "C5 C6 C7"


def test_the_ring_of_a_sunk_ship_is_closed_only_where_ships_keep_a_gap():
    assert named(BOARD.everywhere ^ drawn("AA.xo", (3,)).free) == "A1 B1 E1"
    assert named(BOARD.everywhere ^ drawn("AA.xo", (3,), may_touch=False).free) == "A1 B1 C1 E1 A2 B2 C2"


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ((1 << 100, 0, (), (2,)), "off the board"),
        ((0, -1, (), (2,)), "off the board"),
        ((1, 1, (), (2,)), "marked twice"),
        ((0, 1, (3,), (2,)), "marked twice"),
        ((0, 0, (squares("J1 A2"),), (2,)), "straight run"),
        ((0, 0, (0,), (2,)), "straight run"),
        ((0, 0, (), (0,)), "1 to 10 squares long"),
        ((0, 0, (), (11,)), "1 to 10 squares long"),
    ],
)
def test_a_malformed_chart_is_refused(fields, complaint):
    with pytest.raises(ImpossibleChart, match=complaint):
        Chart(*fields, may_touch=True, board=BOARD)
