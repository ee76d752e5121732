from array import array
from collections import Counter
from itertools import combinations
from random import Random

import pytest

from ai.habits import HABITS, Style
from games.engine.rules import CLASSIC, TEN_SHIP
from games.trials.placers import by_habit, draw_in_style
from games.trials.scores import add_up, plot
from games.trials.shooters import density_targets
from games.trials.solitaire import chart_of, shots
from games.trials.trial import Played
from tests.ai.charts import drawn, lengths_of, named, squares
from tests.support.board import BOARD


def test_a_chart_shows_hits_misses_and_sunk_ships():
    layout = (squares("A1 B1"), squares("A2 B2 C2"), squares("J9 J10"))
    assert chart_of(layout, squares("A1 B1 C1 B2"), CLASSIC.rules) == drawn("AAo .x", (3, 2))


def test_a_shooter_that_repeats_itself_is_stopped():
    with pytest.raises(RuntimeError, match="A1 twice"):
        list(shots((squares("A1 B1"),), CLASSIC.rules, lambda chart: 1, Random(1)))


def test_density_searches_the_centre_and_follows_a_line():
    assert named(density_targets(drawn("", (5, 4, 3, 3, 2)))) == "E5 F5 E6 F6"
    assert named(density_targets(drawn(". . . ..oxx", (5, 3)))) == "F4"


def touching(layout):
    return any(BOARD.with_ring(one) & other for one, other in combinations(layout, 2))


def extent(layout):
    covered = [divmod(square, 10) for square in range(100) if sum(layout) >> square & 1]
    return [max(line) - min(line) + 1 for line in zip(*covered, strict=True)]


SHOWS = {
    "uniform": lambda layout: True,
    "ring": lambda layout: not sum(layout) & ~BOARD.rim,
    "edge": lambda layout: all(ship & BOARD.rim for ship in layout),
    "inner": lambda layout: not sum(layout) & BOARD.rim,
    "apart": lambda layout: not touching(layout),
    "one_way": lambda layout: len({extent([ship])[0] == 1 for ship in layout}) == 1,
    "half": lambda layout: min(extent(layout)) <= 5,
    "bunched": lambda layout: max(extent(layout)) <= 6,
}


@pytest.mark.parametrize(
    ("rules", "habit"),
    [*((CLASSIC.rules, habit) for habit in HABITS), (TEN_SHIP.rules, "ring"), (TEN_SHIP.rules, "bunched")],
)
def test_a_habits_fleets_are_legal_and_show_it(rules, habit):
    rng = Random(1)
    for game in range(5):
        layout = by_habit(rules, habit)(game, rng)
        assert tuple(ship.bit_count() for ship in layout) == lengths_of(rules)
        assert sum(layout).bit_count() == sum(lengths_of(rules))
        assert rules.may_touch or not touching(layout)
        assert SHOWS[habit]([ship for ship in layout if ship.bit_count() > 1])


def test_every_layout_of_a_style_is_drawn_equally_often():
    # Six layouts in one row. Placing ship by ship would draw some twice as often as others.
    row = BOARD.block(range(1), range(7))
    style = Style(lambda ship: ship & row == ship)
    rng = Random(1)
    drawings = Counter(draw_in_style(drawn("", (3, 2), False), style, rng) for _ in range(3000))
    assert len(drawings) == 6
    assert all(430 < times < 570 for times in drawings.values()), drawings


def test_the_model_of_people_fills_corners_and_centre_as_the_data_does():
    rng = Random(1)
    fleets = [sum(by_habit(CLASSIC.rules, "people")(game, rng)) for game in range(4000)]
    for four, share in (("A1 J1 A10 J10", 0.181), ("E5 F5 E6 F6", 0.155)):
        filled = sum((fleet & squares(four)).bit_count() for fleet in fleets)
        assert filled / 4 / len(fleets) == pytest.approx(share, abs=0.012)
    assert not touching(by_habit(TEN_SHIP.rules, "people")(0, rng))


def scores_of(*games):
    return add_up({"hard": Played(length, length, array("f", [0.002] * length))} for length in games)


def test_figures():
    assert scores_of(20, 30, 70)["hard"].figures() == {
        "games": 3,
        "mean": 40,
        "stderr": pytest.approx((700 / 3) ** 0.5),
        "median": 30,
        "turns": 40,
        "move_ms_median": 2,
        "move_ms_p99": 2,
        "move_ms_max": 2,
    }


def test_the_plot_shows_the_share_of_games_won_within_each_number_of_shots():
    (curve,) = plot(scores_of(20, 30, 30, 100), "title", 100).axes[0].lines
    won = dict(curve.get_xydata())
    assert [won[shot] for shot in (19, 20, 29, 30, 99, 100)] == [0, 0.25, 0.25, 0.75, 0.75, 1]
