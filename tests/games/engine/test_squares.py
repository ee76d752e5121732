import pytest

from core.board import NotASquare, each
from tests.support.board import BOARD, NAMES, parse_square


@pytest.mark.parametrize(
    "text", ["B7", "b7", " B 7 ", "B-7", "B07", "7B", "7 b", "07-B", "b_7", "\uff22\uff17", "B7\n"]
)
def test_every_spelling_is_the_same_square(text):
    assert NAMES[parse_square(text)] == "B7"


def test_squares_are_numbered_in_reading_order():
    assert [parse_square(name) for name in ("A1", "J1", "A2", "J10", "10j")] == [0, 9, 10, 99, 99]


@pytest.mark.parametrize(
    "text", ["", "B", "7", "K1", "A0", "A11", "A100", "AA1", "A1A", "B\u0667", "A 1 0", "A1.5"]
)
def test_anything_else_is_no_square(text):
    with pytest.raises(NotASquare):
        parse_square(text)


def test_a_ring_does_not_wrap_around_the_edge():
    assert [NAMES[square] for square in each(BOARD.with_ring(1 << parse_square("J1")))] == [
        "I1",
        "J1",
        "I2",
        "J2",
    ]
