from collections import Counter
from itertools import combinations
from random import Random

import pytest

from ai.counting.layouts import TooSlow, count
from ai.habits import HABITS
from games.engine.rules import CLASSIC, TEN_SHIP
from games.play.charts import empty_chart
from games.trials.placers import draw_in_style
from games.trials.solitaire import chart_of
from tests.ai.brute_force import every_layout, on_each_square
from tests.ai.charts import STYLES, TABLE, drawn, each_ruleset, like_classic, uniform_layouts
from tests.support.board import BOARD, parse_square


def counted(chart, *style):
    layouts = count(chart, *style)
    return layouts.total, TABLE.by_square(layouts.by_position).tolist()


def listed(layouts):
    return len(layouts), on_each_square(layouts)


@pytest.mark.parametrize(
    ("rules", "orders", "expected"),
    [
        # These figures tell the cruiser from the submarine.
        (CLASSIC.rules, 2, [30_093_975_536, 2_407_483_864, 4_317_794_344, 4_292_323_972, 6_428_054_040]),
        (
            TEN_SHIP.rules,
            1,
            [
                1_855_545_978_831_780,
                438_487_728_189_216,
                475_795_243_932_227,
                273_993_917_558_420,
                338_709_200_686_772,
            ],
        ),
    ],
    ids=["classic", "ten_ship"],
)
def test_the_empty_board(rules, orders, expected):
    total, squares = counted(empty_chart(rules))
    found = [total, *(squares[parse_square(name)] for name in ("A1", "C1", "B2", "E5"))]
    assert [orders * int(number) for number in found] == expected


def scattered_chart(layout, may_touch, rng):
    """Random shots, with enough misses that the layouts can be listed."""
    occupied, wounding = sum(layout), rng.uniform(0.05, 0.6)
    fired = sum(1 << square for square in range(100) if occupied >> square & 1 and rng.random() < wounding)
    afloat = len(chart_of(layout, fired, like_classic(may_touch)).afloat)
    water = [square for square in range(100) if not occupied >> square & 1]
    misses = min(14 * afloat - 6, 36 + 5 * afloat, 72)
    return chart_of(
        layout,
        fired | sum(1 << square for square in rng.sample(water, max(misses, 0))),
        like_classic(may_touch),
    )


@each_ruleset
def test_counts_equal_brute_force(rules):
    rng, met = Random(5), Counter()
    for layout in uniform_layouts(rules, 300):
        chart = scattered_chart(layout, rules.may_touch, rng)
        assert counted(chart) == listed(every_layout(chart)), chart
        wounded = [ship for ship in layout if ship & chart.hits]
        met["several wounded"] += len(wounded) > 1
        met["some sunk"] += bool(chart.sunk)
        met["none sunk"] += not chart.sunk
        if rules.may_touch:
            met["wounded touch"] += any(
                BOARD.with_ring(one) & other for one, other in combinations(wounded, 2)
            )
    assert min(met.values()) >= 30, met


@pytest.mark.parametrize("may_touch", [True, False])
@pytest.mark.parametrize("afloat", [(), (1,), (5,), (2, 2), (5, 1), (4, 3)])
def test_small_fleets_in_open_water(afloat, may_touch):
    chart = drawn("..o .AA", afloat, may_touch)
    assert counted(chart) == listed(every_layout(chart))


@pytest.mark.parametrize("may_touch", [True, False])
@pytest.mark.parametrize("habit", HABITS)
def test_a_style_counts_just_the_layouts_that_it_admits(habit, may_touch):
    rng = Random(6)
    for style in STYLES[habit] * 2:
        chart = scattered_chart(draw_in_style(drawn("", (4, 3, 2, 2), may_touch), style, rng), may_touch, rng)
        layouts = every_layout(chart)
        for tried in (style, *STYLES["inner"], *STYLES["apart"]):
            admitted = [ships for ships in layouts if tried.admits(BOARD, ships + chart.sunk)]
            assert admitted or tried is not style
            assert counted(chart, tried) == listed(admitted), chart


def test_both_counters_agree_on_boards_too_open_to_list():
    (apart,) = STYLES["apart"]
    for picture, afloat in [("", (4, 3, 2, 2)), ("o..x .o.. ...x", (5, 4, 3, 3, 2))]:
        assert counted(drawn(picture, afloat), apart) == counted(drawn(picture, afloat, may_touch=False))


@pytest.mark.parametrize(
    "chart",
    [
        drawn("xo o", (2, 3)),
        drawn("xo o", (2, 3), may_touch=False),
        drawn("xx", (2,)),
        drawn("x. .x", (2, 2), may_touch=False),
        drawn("AAx", (3,), may_touch=False),
        drawn("x...x", (3,)),
        drawn("x...x", (3,), may_touch=False),
    ],
)
def test_a_chart_that_nothing_fits_has_no_layouts(chart):
    assert counted(chart) == (0, [0] * 100)


def test_a_fleet_too_large_to_count_quickly_is_refused():
    with pytest.raises(TooSlow):
        count(drawn("", (2,) * 6), effort=1)
