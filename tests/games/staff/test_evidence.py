import json
from functools import cache
from random import Random

import pytest

from ai import normal
from ai.habits import HABITS
from ai.players import chances
from core.board import each, positions
from games.engine.rules import CLASSIC, RULESETS
from games.staff.fair_play import evidence
from games.staff.fair_play.evidence import Evidence, FiredShot, figures_of, weigh
from games.staff.fair_play.stand_ins import stand_ins
from games.trials import placers, solitaire
from tests.ai.charts import STYLES
from tests.bench.fair_play import Opponents, Player
from tests.support.board import BOARD, parse_square


@cache
def games_of(player, fleets, ruleset="classic", count=50):
    return Opponents(RULESETS[ruleset].rules, fleets, seed=7).games(player, count, learning_games=100)


def squares(names):
    return sum(1 << parse_square(name) for name in names.split())


def fired_at(fleet, name, after=""):
    square = parse_square(name)
    chart = solitaire.chart_of(fleet, squares(after), CLASSIC.rules)
    return FiredShot(chart, square, bool(sum(fleet) >> square & 1))


PEEKER = Player("normal", "any")


@pytest.mark.parametrize("fleets", ["ring", "lopsided", "reused", "mirrored", "part_kept", "nudged"])
def test_a_player_who_has_learnt_the_fleets_is_not_listed(fleets):
    assert not weigh(games_of(Player("learner"), fleets)).knows_the_fleet


@pytest.mark.parametrize(
    ("player", "fleets", "ruleset"),
    [
        (PEEKER, "uniform", "classic"),
        (Player("learner", "subtle"), "rival", "classic"),
        (PEEKER, "uniform", "ten_ship"),
    ],
)
def test_a_peeker_is_listed(player, fleets, ruleset):
    found = weigh(games_of(player, fleets, ruleset, 25))
    assert found.knows_the_fleet
    assert 0 < found.extra_hits < found.shots


def test_rulesets_are_weighed_together():
    classic, ten_ship = (games_of(PEEKER, "uniform", name, 25) for name in ("classic", "ten_ship"))
    assert weigh(classic + ten_ship).hits_score > max(weigh(classic).hits_score, weigh(ten_ship).hits_score)


def test_a_few_games_list_nobody():
    found = weigh(games_of(PEEKER, "uniform", "ten_ship", 25)[: evidence.FEWEST_GAMES - 1])
    assert found.hits_score > evidence.LISTED_SCORE
    assert not found.knows_the_fleet


def test_a_layout_that_recurs_is_left_out_whoever_uses_it():
    games = games_of(PEEKER, "uniform", "classic", 25)
    repeated = weigh([*games, ("another", games[0][1])])
    assert (repeated.games, repeated.hits_score) == (26, weigh(games[1:]).hits_score)


def test_an_honest_search_gains_nothing_over_all_the_places_a_ship_could_be():
    others = (squares("A1 A2 A3"), squares("E5 F5 G5 H5"))
    order = Random(1).sample(range(100), 100)
    gains = []
    for ship in positions(BOARD, 2):
        if not ship & sum(others):
            fleet, fired, shots = (ship, *others), 0, []
            for square in order:
                hit = bool(ship >> square & 1)
                shots.append(FiredShot(solitaire.chart_of(fleet, fired, CLASSIC.rules), square, hit))
                fired |= 1 << square
                if hit:
                    break
            gains.append(figures_of(shots, fleet)["ships"][0][2])
    assert min(gains) < -0.5 < 0.5 < max(gains)
    # Each figure is rounded to 0.01.
    assert sum(gains) == pytest.approx(0, abs=0.2)


@pytest.mark.parametrize("habit", HABITS)
def test_stand_ins_keep_a_habit_and_stand_in_for_each_other(habit):
    ship, *others = fleet = placers.by_habit(CLASSIC.rules, habit)(0, Random(3))[::-1]
    found = stand_ins(BOARD, ship, fleet)
    assert ship in found
    for position in found:
        assert any(style.admits(BOARD, (position, *others)) for style in STYLES[habit])
        assert stand_ins(BOARD, position, (position, *others)) == found


def test_a_ship_that_an_automatic_shot_found_is_no_evidence():
    fleet = (squares("E5 E6 E7"), squares("A1 B1"), squares("J9 J10"))
    assert figures_of([fired_at(fleet, "E6")], fleet)["shots"] == 1
    assert figures_of([fired_at(fleet, "E6", after="E5")], fleet)["shots"] == 0


def test_games_with_no_shots_say_nothing():
    nothing = figures_of([], (squares("A1 A2"),))
    assert weigh([]) == Evidence(0, 0, 0.0, 0.0, None, False, False)
    assert weigh([("bob", nothing)]) == Evidence(1, 0, 0.0, 0.0, None, False, False)


def test_figures_are_small_plain_json():
    for _, figures in games_of(PEEKER, "uniform", "ten_ship", 25):
        assert json.loads(json.dumps(figures)) == figures
        assert len(json.dumps(figures)) < 500


def test_a_program_is_listed_for_agreement_and_a_person_is_not():
    program, person = (weigh(games_of(Player(name), "uniform", count=20)) for name in ("density", "eye30"))
    assert (program.plays_like_a_program, person.plays_like_a_program) == (True, False)
    assert not program.knows_the_fleet


def test_one_game_of_perfect_agreement_lists_nobody():
    rng = Random(2)
    fleet = placers.by_habit(CLASSIC.rules, "uniform")(0, rng)

    def aim(chart):
        if len(chart.sunk) < 2:
            return normal.targets(chart)
        odds = chances(chart)
        return 1 << odds.index(max(odds))

    shots = [
        FiredShot(chart, square, square in each(sum(fleet)))
        for chart, square in solitaire.shots(fleet, CLASSIC.rules, aim, rng)
    ]
    found = weigh([("bob", figures_of(shots, fleet))])
    assert (found.agreement, found.plays_like_a_program) == (1, False)
