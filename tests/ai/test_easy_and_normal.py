from random import Random
from statistics import mean

import pytest

from ai import easy, normal
from ai.chart import Chart
from ai.players import LEVELS
from games.trials.solitaire import shots
from tests.ai.charts import drawn, each_ruleset, named, squares, uniform_layouts
from tests.support.board import BOARD, ways_to_lie

# What the plain form of each level needs, with a shot to spare.
MOST_SHOTS = {"classic": {"easy": 63.1, "normal": 52.4}, "ten_ship": {"easy": 64.1, "normal": 59.4}}


@each_ruleset
def test_mean_shots_over_500_uniform_fleets(rules):
    rng = Random(2)
    means = {
        level: mean(
            len(list(shots(layout, rules, LEVELS[level], rng))) for layout in uniform_layouts(rules, 500)
        )
        for level in ("easy", "normal")
    }
    assert means["easy"] <= MOST_SHOTS[rules.name]["easy"]
    assert means["normal"] <= MOST_SHOTS[rules.name]["normal"]
    assert means["normal"] < means["easy"]


def where_a_ship_fits(chart):
    wrecks = sum(chart.sunk)
    closed = chart.misses | (wrecks if chart.may_touch else BOARD.with_ring(wrecks))
    found = 0
    for length in set(chart.afloat):
        for ship in ways_to_lie(BOARD, "any", length):
            if not ship.squares & closed and (
                chart.may_touch or not ship.with_ring & ~ship.squares & chart.hits
            ):
                found |= ship.squares
    return found & ~chart.fired


@each_ruleset
@pytest.mark.parametrize("aim", [easy.targets, normal.targets], ids=["easy", "normal"])
def test_no_target_is_a_square_where_no_ship_fits(rules, aim):
    rng = Random(3)
    for layout in uniform_layouts(rules, 20):
        for chart, _ in shots(layout, rules, aim, rng):
            assert named(aim(chart) & ~where_a_ship_fits(chart)) == ""


def test_easy_searches_everywhere_but_in_a_hole_too_small_for_any_ship():
    chart = drawn(".o o.", afloat=(2, 3))
    assert easy.targets(chart) == BOARD.everywhere ^ squares("A1 B1 A2")


def test_easy_tries_all_round_a_line_that_normal_follows():
    chart = drawn(".... .xx.", afloat=(3, 4))
    assert named(easy.targets(chart)) == "B1 C1 A2 D2 B3 C3"
    assert named(normal.targets(chart)) == "A2 D2"


def test_where_ships_keep_a_gap_even_easy_knows_that_a_line_is_one_ship():
    assert named(easy.targets(drawn(".... .xx.", afloat=(3, 4), may_touch=False))) == "A2 D2"


def test_normal_takes_a_line_closed_at_both_ends_for_touching_ships():
    assert named(normal.targets(drawn(".... oxxo", afloat=(2, 3)))) == "B1 C1 B3 C3"


def test_normal_returns_to_a_hit_left_over_from_a_sinking():
    assert named(normal.targets(drawn("AAx", afloat=(3,)))) == "D1 C2"


@pytest.mark.parametrize(("miss", "colour"), [("E5", BOARD.everywhere ^ BOARD.dark), ("E6", BOARD.dark)])
def test_normal_keeps_to_the_colour_of_its_first_shot(miss, colour):
    assert normal.targets(Chart(squares(miss), 0, (), (2, 1), False, BOARD)) == colour ^ squares(miss)


def test_normal_leaves_the_checkerboard_for_one_square_ships():
    assert normal.targets(drawn("o", afloat=(1, 1), may_touch=False)) == BOARD.everywhere ^ squares("A1")
