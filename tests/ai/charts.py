"""Charts drawn as text, and seeded fleets."""

from dataclasses import replace
from functools import cache
from random import Random

import pytest

from ai.chart import Chart
from ai.counting.positions import positions_of
from ai.habits import styles_on
from core.board import each
from games.engine.fleets import random_fleet
from games.engine.rules import CLASSIC, RANKED, RULESETS
from games.play.charts import empty_chart
from tests.support.board import BOARD, NAMES, parse_square

each_ruleset = pytest.mark.parametrize("rules", [RULESETS[name].rules for name in RANKED], ids=RANKED)


def drawn(picture, afloat, may_touch=True):
    """The top left of a chart: `.` is untried, `o` a miss, `x` an open hit, a capital a sunk ship."""
    marks = {}
    for row, line in enumerate(picture.split()):
        for column, mark in enumerate(line):
            marks[mark] = marks.get(mark, 0) | 1 << row * 10 + column
    sunk = tuple(ship for mark, ship in marks.items() if mark.isupper())
    return Chart(marks.get("o", 0), marks.get("x", 0), sunk, afloat, may_touch, BOARD)


def squares(text):
    return sum(1 << parse_square(name) for name in text.split())


def named(mask):
    return " ".join(NAMES[square] for square in each(mask))


@cache
def uniform_layouts(rules, count):
    rng = Random(1)
    return [tuple(ship.squares for ship in random_fleet(rules, rng)) for _ in range(count)]


def lengths_of(rules):
    return empty_chart(rules).afloat


def like_classic(may_touch):
    return replace(CLASSIC.rules, may_touch=may_touch)


# For the board of both rulesets.
TABLE = positions_of(empty_chart(CLASSIC.rules))
STYLES = styles_on(BOARD)
